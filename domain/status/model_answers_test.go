package status_test

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/statusportal/portal/domain/status"
)

// answers are what the model and the package must agree on.
type answers struct {
	State         status.State
	HTTPStatus    int
	RetryAfter    int
	PauseEnds     map[string]time.Time
	Windows       []status.WindowView
	LeadingWindow string
	States        map[string]status.State
	Impacts       map[string]status.Impact
	Capabilities  map[string]bool
	Banner        bannerLook
	// Writes holds the seconds for which a write to each scope is refused; 0 if it is not.
	Writes map[string]int
	Jobs   map[string]jobAnswer
}

type jobAnswer struct {
	Decision   status.JobAction
	RetryAfter int
}

func (m *model) byStart() []*modelWindow {
	return slices.SortedFunc(slices.Values(m.windows), func(a, b *modelWindow) int {
		return cmp.Or(a.start.Compare(b.start), cmp.Compare(a.id, b.id))
	})
}

func (m *model) state() status.State {
	highPaused := func(s status.Scope) bool { return s.Impact == status.HighImpact && m.pauses[s.ID] != nil }
	switch {
	case len(m.locking()) > 0:
		return status.Maintenance
	case m.pauses["all"] != nil || slices.ContainsFunc(m.catalog.Scopes, highPaused):
		return status.Paused
	case len(m.pauses) > 0 || len(m.degraded) > 0:
		return status.Degraded
	}
	return status.Operational
}

// retryAfter is 0 if nothing blocks a caller in these scopes.
func (m *model) retryAfter(scopes ...string) int {
	var wait time.Duration
	waitFor := func(lock asks, ifOpen time.Duration) {
		if lock.end().Equal(never) {
			wait = max(wait, ifOpen)
		} else {
			wait = max(wait, lock.end().Sub(m.now))
		}
	}
	for scope, lock := range m.pauses {
		if scope == "all" || slices.Contains(scopes, scope) {
			waitFor(lock, 60*time.Second)
		}
	}
	// No chain is longer than the number of windows.
	for range m.windows {
		for _, w := range m.windows {
			if w.blocking && !w.start.After(m.now.Add(wait)) {
				waitFor(w.asks, 300*time.Second)
			}
		}
	}
	return int(math.Ceil(wait.Seconds()))
}

func (m *model) componentState(c status.Component) status.State {
	for _, w := range m.locking() {
		if len(w.scopes) == 0 || slices.Contains(w.scopes, "all") || slices.Contains(w.scopes, c.Scope) || c.ID == "background_workers" {
			return status.Maintenance
		}
	}
	switch {
	case m.pauses["all"] != nil || m.pauses[c.Scope] != nil:
		return status.Paused
	case m.degraded[c.ID] != "":
		return status.Degraded
	}
	return status.Operational
}

func (m *model) answers() answers {
	readOnly := m.retryAfter() > 0
	want := newAnswers(m.state())
	want.HTTPStatus = map[bool]int{false: 200, true: 503}[readOnly]
	want.RetryAfter = m.retryAfter(slices.Collect(maps.Keys(m.pauses))...)
	want.Banner = bannerLooks[want.State]
	want.Capabilities = map[string]bool{"readOnly": readOnly, "backgroundJobsProcessing": !readOnly}

	for scope, lock := range m.pauses {
		want.PauseEnds[scope] = lock.end()
	}
	for _, w := range m.byStart() {
		want.Windows = append(want.Windows, status.WindowView{
			ID: w.id, Active: m.running(w), Blocking: w.blocking,
			ScheduledStartAt: w.start, EstimatedEndAt: new(w.asks.end()), AffectedScopes: append([]string{}, w.scopes...),
		})
	}
	for _, w := range append(m.locking(), m.byStart()...) {
		if w.blocking && want.LeadingWindow == "" {
			want.LeadingWindow = w.id
		}
	}
	for _, component := range m.catalog.Components {
		want.States[component.ID] = m.componentState(component)
		want.Impacts[component.ID] = cmp.Or(m.degraded[component.ID], status.NoImpact)
	}
	for _, scope := range m.catalog.Scopes {
		want.Capabilities[scope.ID+"Enabled"] = m.retryAfter(scope.ID) == 0
	}
	for _, scope := range scopeChoices(m.catalog) {
		wait := m.retryAfter(scope)
		want.Writes[scope] = wait
		switch {
		case wait > 0:
			want.Jobs[scope] = jobAnswer{status.Defer, wait}
		case want.State == status.Degraded:
			want.Jobs[scope] = jobAnswer{Decision: status.ExecuteWithBackoff}
		default:
			want.Jobs[scope] = jobAnswer{Decision: status.Execute}
		}
	}
	return want
}

func newAnswers(state status.State) answers {
	return answers{
		State: state, PauseEnds: map[string]time.Time{}, States: map[string]status.State{},
		Impacts: map[string]status.Impact{}, Writes: map[string]int{}, Jobs: map[string]jobAnswer{},
	}
}

func (p *portal) answers() answers {
	p.tb.Helper()
	gate := p.gate()
	view := gate.View()
	got := newAnswers(view.State)
	got.HTTPStatus, got.RetryAfter, got.Capabilities = view.HTTPStatusCode, valueOf(view.RetryAfterSeconds), view.Capabilities
	got.Banner, got.LeadingWindow = lookOf(view.Banner()), valueOf(view.MaintenanceWindow).ID

	for _, paused := range view.PausedScopes {
		got.PauseEnds[paused.Scope] = orNever(valueOf(paused.ExpiresAt))
	}
	for _, w := range view.MaintenanceWindows {
		w.PublicMessage, w.EstimatedEndAt = "", new(orNever(valueOf(w.EstimatedEndAt)))
		got.Windows = append(got.Windows, w)
	}
	for id, component := range view.Components {
		got.States[id], got.Impacts[id] = component.State, component.Impact
	}
	for _, scope := range scopeChoices(p.catalog) {
		got.Writes[scope] = judge(gate, status.Request{Method: "POST", Path: "/api/v1/" + scope + "/x"}, p.now).RetryAfterSeconds
		job, err := gate.Job(status.Job{Type: scope + ".run"}, p.now)
		if err != nil {
			p.tb.Fatal(err)
		}
		got.Jobs[scope] = jobAnswer{job.Decision, valueOf(job.RetryAfterSeconds)}
	}
	return got
}

func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
