package status

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

const (
	httpOK          = 200
	httpUnavailable = 503
)

// Resolve decides the state at now, and what the public sees of it. Starts and
// ends follow from their timestamps, whether or not the history has them yet.
func Resolve(catalog *Catalog, facts Facts, now time.Time) *PublicView {
	view := &PublicView{
		State:              Operational,
		GeneratedAt:        now.UTC(),
		UpdatedAt:          facts.ChangedAt.UTC(),
		Revision:           facts.Revision,
		Stale:              facts.Stale,
		MaintenanceWindows: resolveWindows(facts, now),
		Scopes:             catalog.scopeIDs(),
		PausedScopes:       resolvePauses(catalog, facts, now),
		Incidents:          resolveIncidents(facts),
	}
	view.MaintenanceWindow = leadingWindow(view.MaintenanceWindows)
	problems := findProblems(catalog, facts, now)

	if len(problems) > 0 || len(view.harmfulIncidents()) > 0 {
		view.State = Degraded
	}
	for _, pause := range view.PausedScopes {
		view.State = worse(view.State, pause.State)
	}
	if view.MaintenanceWindow != nil && view.MaintenanceWindow.Active {
		view.State = Maintenance
	}

	view.HTTPStatusCode = pick(view.ReadOnly(), httpUnavailable, httpOK)
	view.Components = resolveComponents(catalog, facts, view, problems)
	view.Capabilities = resolveCapabilities(view)
	view.Summary = summarize(catalog, view)
	if until, blocked := view.blockedUntil(now); blocked {
		view.RetryAfterSeconds = new(secondsUntil(until, now))
	}
	return view
}

// WindowsAt returns the windows that the public sees at a time.
func (f Facts) WindowsAt(now time.Time) []WindowView { return resolveWindows(f, now) }

func resolveWindows(facts Facts, now time.Time) []WindowView {
	views := []WindowView{}
	for _, window := range slices.SortedFunc(slices.Values(facts.Windows), compareWindows) {
		if facts.finished(window, now) {
			continue
		}
		views = append(views, WindowView{
			ID:               window.ID,
			Active:           window.started(now),
			Blocking:         window.Blocking,
			PublicMessage:    window.Reason.Or(neutralMaintenance),
			ScheduledStartAt: window.StartsAt.UTC(),
			EstimatedEndAt:   facts.shownEnd(window.Term, now),
			AffectedScopes:   append([]string{}, window.AffectedScopes...),
		})
	}
	return views
}

// leadingWindow returns the active blocking window that ends last, else the next one.
func leadingWindow(windows []WindowView) *WindowView {
	var lead *WindowView
	for i, window := range windows {
		if !window.Blocking {
			continue
		}
		// A start recorded by a faster clock is active ahead of an earlier one that is not.
		if lead == nil || (window.Active && (!lead.Active || endsBefore(orZero(lead.EstimatedEndAt), orZero(window.EstimatedEndAt)))) {
			lead = &windows[i]
		}
	}
	return lead
}

// resolvePauses lists the pauses in force, oldest first.
func resolvePauses(catalog *Catalog, facts Facts, now time.Time) []PauseView {
	oldestFirst := func(a, b Pause) int {
		return cmp.Or(a.ActivatedAt.Compare(b.ActivatedAt), strings.Compare(a.Scope, b.Scope))
	}
	views := []PauseView{}
	for _, pause := range slices.SortedFunc(slices.Values(facts.Pauses), oldestFirst) {
		if facts.lifted(pause.Term, now) {
			continue
		}
		scope := catalog.scopeOf(pause)
		views = append(views, PauseView{
			Scope:        scope.ID,
			Label:        scope.Label,
			State:        pick(scope.Impact == LowImpact, Degraded, Paused),
			PublicReason: pause.Reason.Or(neutralPause),
			ExpiresAt:    facts.shownEnd(pause.Term, now),
		})
	}
	return views
}

// shownEnd is nil for a lock that lasts until lifted, as one held through an outage does.
func (f Facts) shownEnd(term Term, now time.Time) *time.Time {
	end := term.End()
	if end.IsZero() || (f.Stale && reached(end, now)) {
		return nil
	}
	return new(end.UTC())
}

func resolveCapabilities(view *PublicView) map[string]bool {
	writable := !view.ReadOnly()
	capabilities := map[string]bool{ReadOnlyCapability: !writable, JobsCapability: writable}
	for _, scope := range view.Scopes {
		capabilities[CapabilityName(scope)] = writable
	}
	for _, pause := range view.PausedScopes {
		if pause.Scope != AllScope {
			capabilities[CapabilityName(pause.Scope)] = false
		}
	}
	return capabilities
}

func orZero(at *time.Time) time.Time {
	if at == nil {
		return time.Time{}
	}
	return *at
}
