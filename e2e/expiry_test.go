package e2e

import (
	"math"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

// shortly is long enough for a busy machine to make a request before it has passed.
const shortly = 2 * time.Second

func TestPublicStatusPauseExpires(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	p.change("/status/degradation", fields{"componentId": "cache", "reason": "Pages load slowly."})
	pushes := p.openSocket()
	pushes.waitFor(status.Degraded)

	end := fromNow(shortly)
	p.change("/pause-control/activate", fields{"scope": "trading", "reason": "A short break.", "expiresAt": end})
	wantEqual(t, "tradingEnabled", pushes.waitFor(status.Paused).PublicStatus.Capabilities["tradingEnabled"], false)

	push := pushes.waitFor(status.Degraded)
	wantNotBefore(t, push, end)
	wantEqual(t, "the previous state", push.PreviousState, status.Paused)
	wantEqual(t, "tradingEnabled", push.PublicStatus.Capabilities["tradingEnabled"], true)
	wantStep(t, p.waitForEntry(status.PauseExpired), status.Paused, status.Degraded, end)
}

func TestPublicStatusWindowStartsAndEnds(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	p.adminToken() // Making it must not eat into the time before the start.
	pushes := p.openSocket()

	start := fromNow(shortly)
	end := start.Add(shortly)
	announced := p.change("/status/maintenance", fields{"reason": "An upgrade.", "scheduledStartAt": start, "estimatedEndAt": end})
	wantEqual(t, "the state once announced", announced.State, status.Operational)

	started := pushes.waitFor(status.Maintenance)
	wantNotBefore(t, started, start)
	wantEqual(t, "readOnly", started.PublicStatus.Capabilities["readOnly"], true)
	wantEqual(t, "the banner is visible", started.UIContract.Visible, true)

	ended := pushes.waitFor(status.Operational)
	wantNotBefore(t, ended, end)
	wantEqual(t, "the windows", ended.PublicStatus.MaintenanceWindows, []status.WindowView{})

	wantStep(t, p.waitForEntry(status.MaintenanceEnabled), status.Operational, status.Maintenance, start)
	wantStep(t, p.waitForEntry(status.MaintenanceExpired), status.Maintenance, status.Operational, end)
}

func TestPublicStatusEndPassesWhileThePortalIsOff(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	p.change("/pause-control/activate", fields{"scope": "oracle", "reason": "Until further notice."})
	end := fromNow(shortly)
	p.change("/status/maintenance", fields{"reason": "An upgrade.", "estimatedEndAt": end})

	p.kill()
	time.Sleep(time.Until(end))
	p.start()

	wantEqual(t, "the first state that is served", p.publicView().State, status.Degraded)
	wantStep(t, p.waitForEntry(status.MaintenanceExpired), status.Maintenance, status.Degraded, end)

	p.restart()
	wantEqual(t, "the history after another restart", p.triggers(), []status.Trigger{
		status.SystemInit, status.PauseActivated, status.MaintenanceEnabled, status.MaintenanceExpired,
	})
}

func TestPublicStatusCountsDown(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	wantEqual(t, "retryAfterSeconds with nothing blocked", p.publicView().RetryAfterSeconds, nil)
	wantEqual(t, "retryAfterSeconds with no end", p.change("/status/maintenance", fields{"reason": "An upgrade."}).RetryAfterSeconds, new(300))

	end := fromNow(time.Hour)
	p.change("/status/maintenance", fields{"reason": "An upgrade.", "estimatedEndAt": end})
	seen := map[int]bool{}
	testenv.WaitUntil(t, "the countdown has shown three values", func() bool {
		got := p.get("/status")
		view := decode[status.PublicView](t, got.body)
		left := int(math.Ceil(end.Sub(view.GeneratedAt).Seconds()))
		wantEqual(t, "the code", got.code, http.StatusServiceUnavailable)
		wantEqual(t, "retryAfterSeconds", view.RetryAfterSeconds, &left)
		wantEqual(t, "Retry-After", got.header.Get("Retry-After"), strconv.Itoa(left))
		seen[left] = true
		return len(seen) == 3 || t.Failed()
	})
}

func wantNotBefore(t *testing.T, push status.StateChanged, due time.Time) {
	t.Helper()
	if at := push.PublicStatus.GeneratedAt; at.Before(due) {
		t.Errorf("%s was pushed at %v, before it was due at %v", push.CurrentState, at, due)
	}
}

// wantStep checks an entry that the clock caused. It has the time that was set, however late it was written.
func wantStep(t *testing.T, entry status.EntryView, from, to status.State, at time.Time) {
	t.Helper()
	wantEqual(t, "the states of "+string(entry.Trigger), []status.State{entry.FromState, entry.ToState}, []status.State{from, to})
	wantEqual(t, "the time of "+string(entry.Trigger), entry.ChangedAt, at)
}
