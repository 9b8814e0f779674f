//go:build linux

package main

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib" // The driver "pgx".
	_ "modernc.org/sqlite"             // The driver "sqlite".
)

const (
	writesARound = 5
	// sqlitePragmas are those of the store's writer.
	sqlitePragmas = "?_txlock=immediate&_pragma=foreign_keys(1)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)"
)

func (in *installation) writeJobs() []job {
	sqlite, postgres := in.row("write/sqlite"), in.row("write/postgres")
	return []job{
		single(sqlite, func(ctx context.Context) (figure, error) {
			if err := in.prepare(ctx); err != nil {
				return figure{}, err
			}
			// A commit to the portal's own file would empty the portal's page cache.
			return in.measureWrite(ctx, sqlite, "sqlite", "file:"+in.path("bare.db")+sqlitePragmas)
		}),
		single(postgres, func(ctx context.Context) (figure, error) {
			if postgresProgram("initdb") == "" {
				return figure{note: "PostgreSQL is not installed"}, nil
			}
			url, stop, err := in.startPostgres(ctx)
			if err != nil {
				return figure{}, err
			}
			defer stop()
			twin, err := in.copyTo(ctx, url)
			if err != nil {
				return figure{}, err
			}
			return twin.measureWrite(ctx, postgres, "pgx", url)
		}),
	}
}

func (in *installation) measureWrite(ctx context.Context, row, driver, location string) (f figure, err error) {
	p, err := in.serve(ctx, row)
	if err != nil {
		return f, err
	}
	defer p.stop()
	socket, _, err := p.listen(ctx)
	if err != nil {
		return f, err
	}
	defer socket.Close()
	db, err := sql.Open(driver, location)
	if err != nil {
		return f, err
	}
	defer db.Close()
	if _, err := db.ExecContext(ctx, `CREATE TABLE bare_commits (note text)`); err != nil {
		return f, err
	}

	var acknowledgements []float64
	write := func() (float64, error) {
		began, acknowledged := time.Now(), make(chan error)
		go func() {
			took, err := timed(func() error { return p.change(ctx) })()
			if acknowledgements = append(acknowledgements, took); err != nil {
				_ = socket.Close() // No message will come.
			}
			acknowledged <- err
		}()
		_, err := nextMessage(socket)
		took := time.Since(began)
		return milliseconds(took), cmp.Or(<-acknowledged, err)
	}
	commit := timed(func() error {
		tx, err := db.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO bare_commits VALUES ('one row')`)
		return cmp.Or(err, tx.Commit())
	})

	f = figure{unit: "ms", target: atMostMore(5)}
	if f.portal, f.baseline, err = alternate(in.rounds*writesARound, rested(write), rested(commit)); err != nil {
		return f, err
	}
	f.note = fmt.Sprintf("to the first socket; acknowledged after %s ms", number(median(acknowledgements)))
	return f, nil
}

// rested lets the work that follows the trial before it end first.
func rested(take trial) trial {
	return func() (float64, error) {
		time.Sleep(20 * time.Millisecond)
		return take()
	}
}
