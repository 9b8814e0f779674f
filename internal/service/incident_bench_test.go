package service

import (
	"fmt"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/store/storetest"
)

// BenchmarkStoredIncidents shows how little the number that is stored matters.
// They came three a day, or in the last case all within the uptime's window.
func BenchmarkStoredIncidents(b *testing.B) {
	for _, past := range []struct {
		count  int
		period time.Duration
	}{{100, 8 * time.Hour}, {10_000, 8 * time.Hour}, {10_000, 12 * time.Minute}} {
		b.Run(fmt.Sprintf("%d every %v", past.count, past.period), func(b *testing.B) {
			db, c := storetest.SQLite(b)(), &clock{}
			importBeside(b, db, c, ImportResult{Added: past.count}, pastIncidents(past.count, c.now(), past.period)...)
			options := testOptions(db, c)
			options.SaveDir = b.TempDir()
			options.Publish = func(situation *status.Situation, ledger uptime.Ledger) {
				ledger.Summarize(nil, situation.Catalog, c.now(), time.UTC)
			}
			started := func(b *testing.B) *Service {
				b.Helper()
				s := New(options)
				if err := s.Start(b.Context()); err != nil {
					b.Fatal(err)
				}
				return s
			}

			started(b)
			b.Run("start", func(b *testing.B) {
				for b.Loop() {
					started(b)
				}
			})
			b.Run("open and resolve", func(b *testing.B) {
				s := started(b)
				for b.Loop() {
					opened, err := s.WriteIncident(b.Context(), onCall(), slowAPI())
					if c.advance(time.Second); err == nil {
						_, err = s.WriteIncident(b.Context(), onCall(), step(opened.ID, incident.Resolved))
					}
					if err != nil {
						b.Fatal(err)
					}
				}
			})
		})
	}
}

// BenchmarkImport must stay well below the store's limit on a transaction.
func BenchmarkImport(b *testing.B) {
	c := &clock{}
	past := pastIncidents(10_000, c.now(), 8*time.Hour)
	b.Run("new", func(b *testing.B) {
		for b.Loop() {
			importBeside(b, storetest.SQLite(b)(), c, ImportResult{Added: len(past)}, past...)
		}
	})
	b.Run("repeated", func(b *testing.B) {
		db := storetest.SQLite(b)()
		importBeside(b, db, c, ImportResult{Added: len(past)}, past...)
		for b.Loop() {
			importBeside(b, db, c, ImportResult{Unchanged: len(past)}, past...)
		}
	})
}
