package service

import (
	"crypto/rand"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
)

func TestBadRequestsNameTheFieldAndChangeNothing(t *testing.T) {
	f := start(t, storetest.SQLite(t)(), new(clock))
	tests := []struct {
		request Request
		want    string
	}{
		{Pause{Scope: "trading", Reason: " \n"}, "reason is required"},
		{Pause{Scope: "trading", Reason: strings.Repeat("é", MaxReasonLength+1)}, "reason must be at most 10,000"},
		{Pause{Scope: "tradin", Reason: "x"}, "scope must be one of: all, trading"},
		{Pause{Scope: "trading", Reason: "x", ExpiresAt: new("")}, "expiresAt must be an RFC 3339 time"},
		{Pause{Scope: "trading", Reason: "x", ExpiresAt: new("2030-01-01T10:00:00")}, "expiresAt is ambiguous"},
		{Pause{Scope: "trading", Reason: "x", ExpiresAt: new("0001-01-01T00:00:00Z")}, "expiresAt must be in the years"},
		{Pause{Scope: "trading", Reason: "x", ExpiresAt: new("9999-12-31T23:00:00-10:00")}, "expiresAt must be in the years"},
		{Pause{Scope: "trading", Reason: "x", ExpiresAt: f.clock.in(0)}, "expiresAt must be in the future"},
		{SetMaintenance{Reason: "x", ID: new("mw-9")}, "id must be that of a running"},
		{ClearMaintenance{ID: new(" ")}, "id must be the id of a window"},
		{Degrade{ComponentID: "cache", Reason: "x", Impact: "bad"}, "impact must be one of"},
	}
	for _, test := range tests {
		_, err := f.Submit(t.Context(), admin("ada"), test.request)
		if fault.CodeOf(err) != fault.Invalid || !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("want %q, got %v", test.want, err)
		}
	}
	f.wantTriggers(status.SystemInit)
}

func TestTimesAreReadInEveryFormThatRFC3339Allows(t *testing.T) {
	want := time.Date(2030, time.January, 1, 4, 30, 0, 0, time.UTC)
	for _, text := range []string{"2030-01-01T10:00:00+05:30", "2030-01-01t04:30:00z", " 2030-01-01 04:30:00.000+00:00\r\n"} {
		var read reader
		if got := read.time("expiresAt", &text); got != want || read.err != nil {
			t.Errorf("%q = %v, %v; want %v", text, got, read.err, want)
		}
	}
}

func TestOnlyAnAdminSubmits(t *testing.T) {
	f := start(t, storetest.SQLite(t)(), new(clock))
	maintainer := access.Caller{Actor: access.Actor{ID: "m", Role: access.Maintainer}}
	if _, err := f.Submit(t.Context(), maintainer, Pause{Scope: "all", Reason: "x"}); fault.CodeOf(err) != fault.Forbidden {
		t.Errorf("Submit = %v, want it forbidden", err)
	}
	f.wantState(status.Operational)
}

func TestWhatIsStoredIsWhatWasPreviewed(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		db, password := open(), rand.Text()
		f := start(t, db, new(clock))
		request := Pause{Scope: " Trading", Reason: "Cannot reach postgres://app:" + password + "@db.internal/app today"}

		preview, err := f.Preview(t.Context(), admin("ada"), request)
		if err != nil || preview.After.State != status.Paused {
			t.Fatalf("Preview = %+v, %v", preview, err)
		}
		f.wantTriggers(status.SystemInit)
		f.do(request)
		f.do(ClearMaintenance{ID: new("password=" + password)})

		const want = "Cannot reach [REDACTED] today"
		stored := start(t, open(), f.clock).Situation()
		if got := stored.Public.PausedScopes[0].PublicReason; got != want || preview.Reason.Text.String() != want {
			t.Errorf("stored %q and previewed %q, want %q", got, preview.Reason.Text, want)
		}
		var audit []access.AuditEntry
		err = db.View(t.Context(), func(tx *store.Tx) (err error) {
			audit, err = tx.Audit(store.Page{Size: 10})
			return err
		})
		if err != nil || len(audit) != 2 || audit[1].Action != "pause.activate" || audit[1].Target != "trading" {
			t.Errorf("audit = %+v, %v", audit, err)
		}
		if all := strings.ToUpper(fmt.Sprint(audit, stored.History)); strings.Contains(all, password) {
			t.Errorf("the password was stored: %s", all)
		}
	})
}

func TestARepeatedKeyGetsTheFirstAnswerForADay(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		f := start(t, open(), new(clock))
		pause := Pause{Scope: "trading", Reason: "x", ExpiresAt: f.clock.in(time.Minute)}
		once := func(who string, request Request) (Answer, error) {
			return f.SubmitOnce(t.Context(), admin(who), request, "key-1")
		}
		first, err := once("ada", pause)
		if err != nil || first.Replayed {
			t.Fatalf("first = %+v, %v", first.Replayed, err)
		}

		// By now the request would be refused, as its end has passed.
		f.pass(24*time.Hour - time.Second)
		if again, err := once("ada", pause); err != nil || !again.Replayed || string(again.JSON) != string(first.JSON) {
			t.Errorf("repeat: replayed %v, %v", again.Replayed, err)
		}
		resume := Resume{Scope: "trading"}
		if _, err := once("ada", resume); fault.CodeOf(err) != fault.KeyReused {
			t.Errorf("another request = %v, want the key refused", err)
		}
		if other, err := once("bo", resume); err != nil || other.Replayed {
			t.Errorf("another caller: replayed %v, %v", other.Replayed, err)
		}
		f.pass(time.Second)
		if later, err := once("ada", resume); err != nil || later.Replayed {
			t.Errorf("a day later: replayed %v, %v", later.Replayed, err)
		}
		f.wantTriggers(status.SystemInit, status.PauseActivated, status.PauseExpired)
	})
}

func TestConcurrentWritesOnTwoPortalsMakeOneHistory(t *testing.T) {
	const writes = status.HistoryLength + 10
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		shared := new(clock)
		portals := []fixture{start(t, open(), shared), start(t, open(), shared)}
		want := []status.Trigger{status.SystemInit}
		var running sync.WaitGroup
		for writer, f := range portals {
			running.Go(func() {
				for i := range writes / len(portals) {
					request := Pause{Scope: "defi", Reason: fmt.Sprint("Write ", i, " of portal ", writer)}
					if _, err := f.Submit(t.Context(), admin("ada"), request); err != nil {
						t.Error(err)
					}
				}
			})
		}
		running.Wait()
		for range writes {
			want = append(want, status.PauseActivated)
		}
		for _, f := range portals {
			f.pass(time.Second)
			f.wantTriggers(want...)
			if got := f.Situation(); got.Public.Revision != writes+1 || len(got.History) != status.HistoryLength {
				t.Errorf("revision %d with %d entries in memory", got.Public.Revision, len(got.History))
			}
		}
	})
}
