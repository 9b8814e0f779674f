package status_test

import (
	"maps"
	"slices"
	"time"

	"github.com/statusportal/portal/domain/status"
)

// A model is the rules in their plainest form, with no history and no held locks.
type model struct {
	catalog  *status.Catalog
	now      time.Time
	pauses   map[string]asks
	windows  []*modelWindow
	degraded map[string]status.Impact
}

type modelWindow struct {
	id       string
	reason   string
	blocking bool
	start    time.Time
	asks     asks
	scopes   []string
}

// asks holds the end that each actor last asked for.
type asks map[string]time.Time

var never = epoch.AddDate(1000, 0, 0)

func orNever(end time.Time) time.Time {
	if end.IsZero() {
		return never
	}
	return end
}

func (a asks) end() time.Time {
	return slices.MaxFunc(slices.Collect(maps.Values(a)), time.Time.Compare)
}

func (m *model) setClock(now time.Time) {
	m.now = now
	maps.DeleteFunc(m.pauses, func(_ string, a asks) bool { return !a.end().After(now) })
	m.windows = slices.DeleteFunc(m.windows, func(w *modelWindow) bool { return !w.asks.end().After(now) })
}

func (m *model) hasScope(id string) bool {
	return id == "all" || slices.ContainsFunc(m.catalog.Scopes, func(s status.Scope) bool { return s.ID == id })
}

func (m *model) hasComponent(id string) bool {
	return slices.ContainsFunc(m.catalog.Components, func(c status.Component) bool { return c.ID == id })
}

func (m *model) running(w *modelWindow) bool { return !w.start.After(m.now) }

func (m *model) window(id string) *modelWindow {
	for _, w := range m.windows {
		if w.id == id {
			return w
		}
	}
	return nil
}

// locking returns the running blocking windows, the one that ends last first.
func (m *model) locking() []*modelWindow {
	locking := slices.DeleteFunc(m.byStart(), func(w *modelWindow) bool { return !w.blocking || !m.running(w) })
	slices.SortStableFunc(locking, func(a, b *modelWindow) int { return b.asks.end().Compare(a.asks.end()) })
	return locking
}

// apply reports whether the change is accepted. A new window gets newID.
func (m *model) apply(actor string, change status.Change, newID string) bool {
	switch c := change.(type) {
	case status.PauseScope:
		if !m.hasScope(c.Scope) || !orNever(c.ExpiresAt).After(m.now) {
			return false
		}
		if m.pauses[c.Scope] == nil {
			m.pauses[c.Scope] = asks{}
		}
		m.pauses[c.Scope][actor] = orNever(c.ExpiresAt)
	case status.ResumeScope:
		delete(m.pauses, c.Scope)
		return m.hasScope(c.Scope)
	case status.SetMaintenance:
		return m.setMaintenance(actor, c, newID)
	case status.ClearMaintenance:
		m.windows = slices.DeleteFunc(m.windows, func(w *modelWindow) bool { return w.id == c.ID || (c.ID == "" && m.running(w)) })
	case status.DeclareDegradation:
		if !m.hasComponent(c.Component) || c.Impact == status.NoImpact {
			return false
		}
		if c.Impact != "" {
			m.degraded[c.Component] = c.Impact
		} else if m.degraded[c.Component] == "" {
			m.degraded[c.Component] = status.DegradedPerformance
		}
	case status.ClearDegradation:
		delete(m.degraded, c.Component)
		return m.hasComponent(c.Component)
	case status.Extend:
		lock := m.pauses[c.Scope]
		if w := m.window(c.WindowID); w != nil {
			lock = w.asks
		}
		if lock == nil || !c.Until.After(m.now) {
			return false
		}
		if c.Until.After(lock.end()) {
			lock[actor] = c.Until
		}
	}
	return true
}

func (m *model) setMaintenance(actor string, c status.SetMaintenance, newID string) bool {
	nonBlocking, later := c.Blocking != nil && !*c.Blocking, c.StartsAt.After(m.now)
	next := modelWindow{id: newID, blocking: true, start: m.now, asks: asks{}}
	var edited *modelWindow
	if c.ID != "" {
		if edited = m.window(c.ID); edited == nil || (edited.blocking && nonBlocking) {
			return false
		}
		next = *edited
		next.asks = asks{}
	} else if locking := m.locking(); len(locking) > 0 && !nonBlocking && !later {
		edited = locking[0]
		next = *edited
	}

	if later {
		next.start = c.StartsAt
	} else if !c.StartsAt.IsZero() && !m.running(&next) {
		next.start = m.now
	}
	if c.Blocking != nil {
		next.blocking = *c.Blocking
	}
	if c.AffectedScopes != nil {
		next.scopes = c.AffectedScopes
	}
	end := orNever(c.EndsAt)
	if !end.After(m.now) || !end.After(next.start) || slices.ContainsFunc(next.scopes, func(id string) bool { return !m.hasScope(id) }) {
		return false
	}

	next.asks[actor], next.reason = end, c.Reason.String()
	isTwin := func(w *modelWindow) bool {
		return w.reason == next.reason && w.blocking == next.blocking && w.start.Equal(next.start) &&
			w.asks.end().Equal(end) && slices.Equal(w.scopes, next.scopes)
	}
	if edited != nil {
		*edited = next
	} else if !later || !slices.ContainsFunc(m.windows, isTwin) {
		m.windows = append(m.windows, &next)
	}
	return true
}
