package store_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
)

func TestFactsReadBackAsTheyWereSaved(t *testing.T) {
	now := time.Date(2027, time.March, 1, 9, 30, 0, 123_456_000, time.UTC)
	reason := redact.New(redact.Known{}).Redact("Zahlungen 支付 '); -- it's \"on\" hold 👩‍🔧")
	operator := access.Actor{ID: "user_1", Name: "ops@acme.example", Role: access.Admin}
	changes := []status.Change{
		status.Reconcile{},
		status.PauseScope{Scope: "trading", Reason: reason, ExpiresAt: now.Add(time.Hour)},
		status.PauseScope{Scope: "defi", Reason: reason},
		status.PauseScope{Scope: "trading"},
		status.SetMaintenance{Reason: reason, AffectedScopes: []string{"oracle", "defi"}, EndsAt: now.Add(time.Hour)},
		status.SetMaintenance{Reason: reason, AffectedScopes: []string{}},
		status.SetMaintenance{StartsAt: now.Add(time.Hour), Blocking: new(false)},
		status.DeclareDegradation{Component: "cache", Reason: reason, EstimatedRecoveryAt: now.Add(time.Hour)},
		status.DeclareDegradation{Component: "cache", Impact: status.MajorOutage},
		status.ResumeScope{Scope: "trading"},
		status.ClearMaintenance{},
		status.ClearDegradation{Component: "cache"},
	}

	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		writer, reader := open(), open()
		var facts status.Facts
		for i, change := range changes {
			outcome, err := status.Apply(status.BuiltinCatalog(), facts, change, operator, now.Add(time.Duration(i)*time.Second))
			must(t, err)
			must(t, writer.Update(t.Context(), func(tx *store.Tx) error { return tx.SaveFacts(facts, outcome.Facts) }))

			facts = view(t, reader, (*store.Tx).Facts)
			if diff := cmp.Diff(outcome.Facts, facts, cmpopts.EquateEmpty(), cmpopts.EquateComparable(redact.Text{})); diff != "" {
				t.Fatalf("after %#v (-saved +read):\n%s", change, diff)
			}
		}
	})
}

func TestHistoryPagesNewestFirst(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		db := open()
		for _, headline := range []string{"a", "b", "c"} {
			must(t, db.Update(t.Context(), func(tx *store.Tx) error {
				_, err := tx.AppendHistory(status.Entry{At: time.Now().UTC(), Headline: headline})
				return err
			}))
		}
		page := func(before int64) []status.Entry {
			return view(t, db, func(tx *store.Tx) ([]status.Entry, error) { return tx.History(store.Page{Before: before, Size: 2}) })
		}
		first := page(0)
		if len(first) != 2 || first[0].Headline != "c" || first[1].Headline != "b" {
			t.Fatalf("first page = %+v, want c and b", first)
		}
		if second := page(first[1].ID); len(second) != 1 || second[0].Headline != "a" {
			t.Errorf("second page = %+v, want a", second)
		}
	})
}
