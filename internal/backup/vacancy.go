package backup

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/statusportal/portal/internal/store"
)

// AwaitVacancy returns [ErrNotEmpty] or [ErrRunning] for a database that must not be replaced.
//
// A portal that runs would go on with the old keys and status. It renews its lease
// within seconds, whereas that of one that was killed runs out.
func AwaitVacancy(ctx context.Context, db *store.Store) error {
	const pollInterval = 250 * time.Millisecond
	var first time.Time
	for {
		var end time.Time
		err := db.Dump(ctx, func(dump *store.Dump) (err error) {
			if err = requireEmpty(dump); err == nil {
				end, err = dump.LeaseEnd()
			}
			return err
		})
		switch {
		case err != nil || time.Now().After(end):
			return err
		case first.IsZero():
			first = end
		case end.After(first):
			return ErrRunning
		}
		select {
		case <-time.After(pollInterval):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func requireEmpty(db *store.Dump) error {
	tables, err := db.TablesInUse()
	if err == nil && len(tables) > 0 {
		err = fmt.Errorf("%w: it has rows in %s", ErrNotEmpty, strings.Join(tables, ", "))
	}
	return err
}
