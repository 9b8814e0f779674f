package retention_test

import (
	"errors"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/retention"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
	"github.com/statusportal/portal/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const day = 24 * time.Hour

func now() time.Time { return time.Date(2030, time.March, 1, 9, 0, 0, 0, time.UTC) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// repeat runs add count times in one transaction.
func repeat(t *testing.T, db *store.Store, count int, add func(tx *store.Tx, i int) error) {
	t.Helper()
	must(t, db.Update(t.Context(), func(tx *store.Tx) (err error) {
		for i := range count {
			err = errors.Join(err, add(tx, i))
		}
		return err
	}))
}

func addHistory(t *testing.T, db *store.Store, count int, trigger status.Trigger, at time.Time) {
	t.Helper()
	repeat(t, db, count, func(tx *store.Tx, _ int) error {
		_, err := tx.AppendHistory(status.Entry{At: at, Trigger: trigger, Actor: access.System(), Headline: "Checks found a problem with API"})
		return err
	})
}

func addAudit(t *testing.T, db *store.Store, count int, action string, at time.Time) {
	t.Helper()
	repeat(t, db, count, func(tx *store.Tx, _ int) error { return tx.AppendAudit(access.AuditEntry{At: at, Action: action}) })
}

// wantIDs compares the ids that are left in a table with ranges, each given by its first and last.
func wantIDs[T any](t *testing.T, db *store.Store, list func(*store.Tx, store.Page) ([]T, error), id func(T) int64, ranges ...[2]int64) {
	t.Helper()
	var got, want []int64
	must(t, db.View(t.Context(), func(tx *store.Tx) error {
		entries, err := list(tx, store.Page{Size: 10_000})
		for _, entry := range slices.Backward(entries) {
			got = append(got, id(entry))
		}
		return err
	}))
	for _, bounds := range ranges {
		for id := bounds[0]; id <= bounds[1]; id++ {
			want = append(want, id)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the ids left are %v, want %v", got, ranges)
	}
}

func TestHistory(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		db := open()
		wantAfter := func(limits config.Retention, at time.Time, ranges ...[2]int64) {
			t.Helper()
			must(t, retention.Sweep(t.Context(), db, limits, at))
			wantIDs(t, db, (*store.Tx).History, func(entry status.Entry) int64 { return entry.ID }, ranges...)
		}
		addHistory(t, db, 250, status.PauseActivated, now().Add(-400*day-time.Second))
		addHistory(t, db, 10, status.PauseActivated, now().Add(-400*day))
		addHistory(t, db, 120, status.DependencyHealthChange, now())
		addHistory(t, db, 120, status.AlertFiring, now())

		wantAfter(config.Retention{HistoryDays: 401}, now(), [2]int64{1, 500})
		// A raised limit outlasts its key, and a lowered one does not.
		wantAfter(config.Retention{}, now(), [2]int64{1, 500})
		wantAfter(config.Retention{HistoryDays: 1}, now().Add(-399*day-time.Second), [2]int64{1, 500})
		wantAfter(config.Retention{}, now(), [2]int64{251, 500})
		wantAfter(config.Retention{AutomaticEntries: 150}, now(), [2]int64{251, 260}, [2]int64{351, 500})
		wantAfter(config.Retention{}, now().AddDate(10, 0, 0), [2]int64{401, 500})
	})
}

func TestAuditTrail(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		db := open()
		wantAfter := func(limits config.Retention, ranges ...[2]int64) {
			t.Helper()
			must(t, retention.Sweep(t.Context(), db, limits, now()))
			wantIDs(t, db, (*store.Tx).Audit, func(entry access.AuditEntry) int64 { return entry.ID }, ranges...)
		}
		addAudit(t, db, 5, "pause.activate", now().Add(-400*day-time.Second))
		addAudit(t, db, 5, "pause.activate", now().Add(-400*day))
		addAudit(t, db, 490, "signin.fail", now())

		wantAfter(config.Retention{AuditDays: 401}, [2]int64{1, 500})
		wantAfter(config.Retention{}, [2]int64{1, 500})
		wantAfter(config.Retention{AuditDays: 400}, [2]int64{6, 500})
		wantAfter(config.Retention{FailedSignIns: 20}, [2]int64{6, 10}, [2]int64{481, 500})
	})
}

func TestOnlyWhatHasExpiredGoes(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		db, made := open(), now().Add(-day)
		repeat(t, db, 2, func(tx *store.Tx, i int) error {
			name, end := strconv.Itoa(i), now().Add(time.Duration(i)*time.Second)
			return errors.Join(
				tx.AddCredential(store.Credential{Hash: name, Kind: store.SessionCredential, CreatedAt: made, ExpiresAt: end}),
				tx.AddCredential(store.Credential{Hash: "endless" + name, Kind: store.APICredential, CreatedAt: made}),
				tx.AddLink(store.Link{ID: name, Hash: name, SealedTOTP: []byte{1}, CreatedAt: made, ExpiresAt: end}),
				tx.AddReceipt(store.Receipt{KeyHash: name, ExpiresAt: end}, made),
			)
		})
		must(t, retention.Sweep(t.Context(), db, config.Retention{}, now()))

		must(t, db.View(t.Context(), func(tx *store.Tx) error {
			for name, want := range map[string]bool{"0": false, "1": true} {
				session, sessionErr := tx.Credential(name)
				token, tokenErr := tx.Credential("endless" + name)
				link, linkErr := tx.Link(name, made)
				_, hasReceipt, receiptErr := tx.Receipt(name, made)
				must(t, errors.Join(sessionErr, tokenErr, linkErr, receiptErr))
				got := []bool{session.Hash != "", link.ID != "", hasReceipt, token.Hash != ""}
				if !slices.Equal(got, []bool{want, want, want, true}) {
					t.Errorf("of those that end in %s seconds, the session, link, receipt and endless token are kept: %v", name, got)
				}
			}
			return nil
		}))
	})
}

func TestAKeyThatIsUsedAgainDuringASweepKeepsItsReceipt(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		must(t, open().Update(t.Context(), func(tx *store.Tx) error {
			must(t, tx.AddReceipt(store.Receipt{KeyHash: "key", ExpiresAt: now()}, now().Add(-day)))
			expired, err := tx.ExpiredReceipts(now(), 1)
			must(t, errors.Join(err, tx.AddReceipt(store.Receipt{KeyHash: "key", ExpiresAt: now().Add(day)}, now()), tx.Discard(expired)))
			_, found, err := tx.Receipt("key", now())
			if expired.Len() != 1 || !found {
				t.Errorf("%d had expired, and the new receipt is kept: %t", expired.Len(), found)
			}
			return err
		}))
	})
}

func TestSubscribersWhomAnOlderVersionAddedAreCounted(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		db := open()
		repeat(t, db, 3, func(tx *store.Tx, i int) error {
			name := strconv.Itoa(i)
			return tx.AddSubscriber(&store.Subscriber{AddressHash: name, TokenHash: name, Sealed: []byte(name)})
		})
		must(t, db.Update(t.Context(), func(tx *store.Tx) error {
			ctx, plain := tx.SQL()
			_, err := plain.ExecContext(ctx, `UPDATE subscriber_counts SET total = 1`)
			return err
		}))

		must(t, retention.Sweep(t.Context(), db, config.Retention{}, now()))
		must(t, db.View(t.Context(), func(tx *store.Tx) error {
			counts, err := tx.CountSubscribers(now())
			must(t, err)
			addUp, err := tx.SubscriberCountsAddUp()
			if counts.Confirmed != 3 || counts.Everything != 3 || !addUp {
				t.Errorf("the counts are %+v, and add up: %t", counts, addUp)
			}
			return err
		}))
	})
}
