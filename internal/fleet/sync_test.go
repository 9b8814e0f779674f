package fleet

import (
	"errors"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
)

func eachPair(t *testing.T, test func(t *testing.T, a, b *replica)) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		test(t, newReplica(t, open(), payments()), newReplica(t, open(), payments()))
	})
}

// onFakeClock gives a test a database, and a clock on which sleeping takes no time.
func onFakeClock(t *testing.T, test func(t *testing.T, db *store.Store)) {
	synctest.Test(t, func(t *testing.T) { test(t, storetest.SQLite(t)()) })
}

func TestReplicasAgreeAndThenStopWriting(t *testing.T) {
	eachPair(t, func(t *testing.T, a, b *replica) {
		a.repeat(2, forgery("ab"))
		b.repeat(1, forgery("ab"))
		b.repeat(2, call("cd"))
		a.sync()
		b.sync()
		wantEqual(t, "the writes once all is stored", a.sync()+b.sync(), 0)
		a.wantLevels("ab blocked", "cd soft")
		wantEqual(t, "the other replica's list", b.principals(), a.principals())

		fromA, err := a.Verdicts("payments")
		must(t, err)
		fromB, err := b.Verdicts("payments")
		must(t, err)
		wantEqual(t, "the other replica's ETag", fromB.ETag, fromA.ETag)
	})
}

func TestALateWriteDoesNotUndoARelease(t *testing.T) {
	eachPair(t, func(t *testing.T, a, b *replica) {
		a.report(forgery("ab"))
		a.sync()
		must(t, b.release("ab"))
		a.report(forgery("ab"))
		a.wantLevels("ab blocked")

		// As if the release had landed between this replica's poll and its write.
		_, err := a.push(t.Context(), a.sources()[1])
		must(t, err)
		a.sync()
		b.sync()
		for _, r := range []*replica{a, b, newReplica(t, a.options.Store, payments())} {
			r.wantLevels()
		}
		a.wantTransitions("soft invalid_signature_rate", "normal released")

		a.report(forgery("ab"))
		a.sync()
		b.sync()
		b.wantLevels("ab soft")
		newReplica(t, a.options.Store, payments()).wantLevels("ab soft")
	})
}

func TestAFloodWhileTheDatabaseIsAwayIsStoredInBatches(t *testing.T) {
	eachPair(t, func(t *testing.T, a, b *replica) {
		const forgers = levelsPerWrite + 100
		db := a.options.Store
		_ = db.Check(t.Context(), func(*store.Tx) error { return errors.New("no answer") })
		for i := range forgers {
			a.report(forgery(strconv.Itoa(i)))
		}
		_, err := a.Sync(t.Context())
		wantEqual(t, "a sync", fault.CodeOf(err), fault.Unavailable)
		wantEqual(t, "a release", fault.CodeOf(a.release("1")), fault.Unavailable)
		wantEqual(t, "the transitions waiting", len(a.sources()[1].journal.entries), maxTransitions)

		must(t, db.Check(t.Context(), func(*store.Tx) error { return nil }))
		wantEqual(t, "the writes", a.sync(), 2)
		b.sync()
		wantEqual(t, "the soft on the other replica", b.paymentsReport().Soft, forgers)

		must(t, b.release("1"))
		kept := a.paymentsReport().Transitions
		wantEqual(t, "the transitions kept", len(kept), maxTransitions)
		wantEqual(t, "the newest", kept[0].Reason, "released")
	})
}

func TestAFullTableStillTakesTheBlocked(t *testing.T) {
	now := time.Now()
	standing := func(principal string, level sigobserve.Level) escalation.Standing {
		return escalation.Standing{Principal: principal, Level: level, Since: now, Until: now.Add(time.Hour)}
	}
	m := mirror{levels: map[string]escalation.Standing{}}
	for i := range maxStored / 2 {
		m.levels[strconv.Itoa(i)] = standing(strconv.Itoa(i), sigobserve.LevelSoft)
	}
	current := &view{standings: []escalation.Standing{standing("ab", sigobserve.LevelBlocked), standing("cd", sigobserve.LevelSoft)}}
	wantEqual(t, "what is to be stored", m.lacks(current, now, levelsPerWrite), current.standings[:1])
}

func TestTransitionsThatTimeCausesAreRecordedOnce(t *testing.T) {
	onFakeClock(t, func(t *testing.T, db *store.Store) {
		a, b := newReplica(t, db, payments()), newReplica(t, db, payments())
		a.report(forgery("ab"))
		time.Sleep(time.Second)
		a.report(forgery("ab"))
		for _, wait := range []time.Duration{0, time.Hour + time.Minute, 2 * time.Hour} {
			time.Sleep(wait)
			for _, r := range []*replica{a, b} {
				r.sources()[1].engine.Advance()
				r.sync()
			}
		}
		b.wantTransitions("soft invalid_signature_rate", "blocked invalid_signature_rate", "soft block_expired", "normal quiet_period")
		must(t, db.View(t.Context(), func(tx *store.Tx) error {
			levels, err := tx.LevelsAfter("payments", 0)
			wantEqual(t, "the levels left in the database", len(levels), 0)
			return err
		}))
	})
}

func TestARefusalAtSoftPutsOffItsEndOnEveryReplica(t *testing.T) {
	onFakeClock(t, func(t *testing.T, db *store.Store) {
		a, b := newReplica(t, db, payments()), newReplica(t, db, payments())
		a.repeat(2, call("ab"))
		a.sync()
		time.Sleep(time.Hour)
		a.repeat(2, call("ab"))
		a.sync()
		b.sync()
		wantEqual(t, "the time left", time.Until(b.principals()[0].Until), 2*time.Hour)
	})
}

func TestABlockThatRanOutWhileStoppedGoesOnAsSoft(t *testing.T) {
	onFakeClock(t, func(t *testing.T, db *store.Store) {
		before := newReplica(t, db, payments())
		before.repeat(2, forgery("ab"))
		before.sync()
		time.Sleep(90 * time.Minute)
		after := newReplica(t, db, payments())
		after.wantLevels("ab soft")
		wantEqual(t, "the time left", time.Until(after.principals()[0].Until), 90*time.Minute)
	})
}

func TestARestoredDatabaseIsToldTheLevelsAgain(t *testing.T) {
	r := newReplica(t, storetest.SQLite(t)(), payments())
	r.repeat(2, forgery("ab"))
	r.sync()
	r.options.Store = storetest.SQLite(t)()
	r.sync()
	newReplica(t, r.options.Store, payments()).wantLevels("ab blocked")
}

func TestAReloadKeepsLevelsUnlessItTurnsTheSourceOff(t *testing.T) {
	r := newReplica(t, storetest.SQLite(t)(), payments())
	reload := func(cfg config.Escalation) {
		must(t, r.Configure(cfg, redact.Known{}))
		r.sync()
	}
	r.repeat(2, forgery("ab"))
	changed := payments()
	changed.Policy.Rate = 50
	reload(only(changed))
	r.wantLevels("ab blocked")
	wantEqual(t, "the policy", r.sources()[1].engine.Config(), changed.Policy)

	reload(config.Escalation{})
	r.wantLevels()
	reload(only(payments()))
	r.wantLevels("ab blocked")

	changed.Policy.Mode = escalation.ModeOff
	reload(only(changed))
	r.wantLevels()
	newReplica(t, r.options.Store, payments()).wantLevels()
}
