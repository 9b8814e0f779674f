package backup

import (
	"context"
	"errors"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/vault"
)

// Why a restore is refused.
var (
	ErrOtherKey = errors.New("the backup was made with another secret key")
	ErrNotEmpty = errors.New("the database is not empty")
	ErrRunning  = errors.New("a portal is running on the database")
)

// A Target is where a backup is restored to.
type Target struct {
	Store *store.Store
	Vault *vault.Vault
	// NewKey accepts a Vault that is not the backup's, at the cost of what only that could read.
	NewKey bool
	// SaveDir is the portal's data folder, whose saved files are removed. It may be empty.
	SaveDir string
}

// A Result is what a restore did.
type Result struct {
	Summary

	// Rekeyed reports that the key was not the backup's.
	Rekeyed bool
	// Unsent is how many deliveries were still queued, and now count as failed.
	Unsent int64
}

// Restore puts the backup into a database in which nobody has made anything, and
// brings it to the latest schema. If it fails, the database stays as it was.
func (f *File) Restore(ctx context.Context, into Target, now time.Time) (result Result, err error) {
	result.Rekeyed = !f.KeyProof.Admits(into.Vault)
	if result.Rekeyed && !into.NewKey {
		return Result{}, ErrOtherKey
	}
	if err := AwaitVacancy(ctx, into.Store); err != nil {
		return Result{}, err
	}
	book := new(addressBook)
	if result.Rekeyed {
		book = newAddressBook(into.Vault)
	}

	err = into.Store.Refill(ctx, func(db *store.Refill) error {
		// Again, now that nobody else can write.
		if err := requireEmpty(db.Dump); err != nil {
			return err
		}
		shown, err := shownRevision(db.Dump, into)
		if err != nil {
			return err
		}
		if err := f.load(db, book); err != nil {
			return err
		}
		if result.Unsent, err = f.settle(db, result.Rekeyed, now); err != nil {
			return err
		}
		if err := raiseRevision(db, shown, now); err != nil {
			return err
		}
		// Last, so that a restore that fails leaves them; and before the commit, so that none outlives it.
		return vault.RemoveSaved(into.SaveDir)
	})
	if err != nil {
		return Result{}, err
	}
	result.Summary = Summary{Rows: f.counts, Unreadable: book.unreadable}
	return result, nil
}

// load fills tables of the backup's own schema, and then migrates them as a start would.
func (f *File) load(db *store.Refill, book *addressBook) error {
	if err := db.Reset(f.Schema); err != nil {
		return err
	}
	for _, table := range db.Tables {
		filed := inFile(table)
		lastID, err := f.begin(filed)
		if err != nil {
			return err
		}
		err = db.Fill(table, lastID, func() ([]any, error) {
			row, err := f.row(filed)
			return book.admit(table, row), err
		})
		if fault.CodeOf(err) == fault.Unavailable {
			return f.blame(err)
		} else if err != nil {
			return err
		}
	}
	if err := f.finish(); err != nil {
		return err
	}
	latest, err := store.LatestSchema()
	if err != nil {
		return err
	}
	return db.MigrateTo(latest)
}

// settle ends what may have ended since the backup: nothing tells which sessions
// were signed out, or which notices were sent.
func (f *File) settle(db *store.Refill, rekeyed bool, now time.Time) (unsent int64, err error) {
	say, detail := redact.New(redact.Known{}).Redact, ""
	if rekeyed {
		if err := db.ForgetOldKey(); err != nil {
			return 0, err
		}
		detail = "With a new secret key."
	}
	if err := db.EndSessions(); err != nil {
		return 0, err
	}
	now = now.UTC().Truncate(time.Microsecond)
	if unsent, err = db.FailPendingDeliveries(say("It was queued when the backup was made, and may have been sent since."), now); err != nil {
		return 0, err
	}
	host := access.Caller{Actor: access.Host()}
	return unsent, db.AppendAudit(host.Audit(now, "backup.restore", f.CreatedAt.Format(time.RFC3339), say(detail)))
}
