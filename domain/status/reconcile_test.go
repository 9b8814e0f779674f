package status_test

import (
	"testing"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
)

func TestReconcile(t *testing.T) {
	changed := triggers("configuration_changed")
	tests := []struct {
		name     string
		edit     func(*status.Catalog)
		triggers []status.Trigger
		state    status.State
	}{
		{"same catalog", func(*status.Catalog) {}, nil, status.Paused},
		{"impact lowered", func(c *status.Catalog) { c.Scopes[0].Impact = status.LowImpact }, changed, status.Degraded},
		{"component added", func(c *status.Catalog) { c.Components = append(c.Components, status.Component{ID: "mail"}) }, changed, status.Paused},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			p := newPortal(t, pause("trading"))
			p.catalog = status.BuiltinCatalog()
			tt.edit(p.catalog)
			equal(t, "triggers", p.do(access.System(), status.Reconcile{}), tt.triggers)
			equal(t, "recorded state", p.history[0].To, tt.state)
			equal(t, "triggers of a second run", p.do(access.System(), status.Reconcile{}), nil)
		})
	}
}

func TestPauseOutlivesItsScope(t *testing.T) {
	for scope, state := range map[string]status.State{"trading": status.Paused, "defi": status.Degraded} {
		p := newPortal(t, pause(scope))
		p.catalog = &status.Catalog{}
		p.do(access.System(), status.Reconcile{})
		equal(t, "state", p.view().State, state)

		p.do(alice, pauseUntil(scope, minute(2)))
		for _, request := range []status.Request{{Method: "POST", Path: "/" + scope}, {Method: "POST", Path: "/x", Scope: scope}} {
			equal(t, "retry", judge(p.gate(), request, p.now).RetryAfterSeconds, 120)
		}

		equal(t, "triggers", p.do(alice, status.ResumeScope{Scope: scope}), triggers(status.PauseResumed))
		_, err := p.try(alice, pause(scope))
		equal(t, "field at fault in a new pause", fieldAtFault(err), "scope")
	}
}

func TestDegradationOfARemovedComponentDoesNotCount(t *testing.T) {
	p := newPortal(t, degrade("cache"))
	p.catalog = &status.Catalog{}
	p.do(access.System(), status.Reconcile{})
	equal(t, "recorded state", p.history[0].To, status.Operational)
	equal(t, "sources", p.situation().Operator("").RawStateSources.ManualDegradedComponents, []string{})
}
