package status

import (
	"slices"
	"strings"
	"time"
)

// A Gate judges requests and jobs by one public view. It is safe for concurrent use.
type Gate struct {
	view     *PublicView
	readOnly bool
	exempt   []pattern
	// scopes has the paused ones first, so that scopes[:paused] is all that can refuse.
	scopes []gateScope
	paused int
}

type gateScope struct {
	id    string
	paths []pattern
}

// Routes say where an application's paths belong, each written like [Scope.Paths].
type Routes struct {
	// Scopes holds the paths of each scope, by id.
	Scopes map[string][]string
	// Exempt are the paths that no lock stops.
	Exempt []string
}

// Routes returns the paths that the catalog knows.
func (c *Catalog) Routes() Routes {
	routes := Routes{Scopes: make(map[string][]string, len(c.Scopes)), Exempt: c.ExemptPaths}
	for _, scope := range c.Scopes {
		routes.Scopes[scope.ID] = scope.Paths
	}
	return routes
}

// NewGate prepares the gate for a view, which must not change afterwards.
func NewGate(view *PublicView, routes Routes) *Gate {
	gate := &Gate{view: view, readOnly: view.ReadOnly(), exempt: compilePatterns(routes.Exempt)}
	add := func(id string) {
		if id != AllScope && !gate.has(id) {
			gate.scopes = append(gate.scopes, gateScope{id: id, paths: compileScopePatterns(routes.Scopes[id])})
		}
	}
	for _, pause := range view.PausedScopes {
		add(pause.Scope)
	}
	gate.paused = len(gate.scopes)
	for _, id := range view.Scopes {
		add(id)
	}
	return gate
}

// View returns the view that the gate judges by.
func (g *Gate) View() *PublicView { return g.view }

func (g *Gate) has(id string) bool {
	return slices.ContainsFunc(g.scopes, func(scope gateScope) bool { return scope.id == id })
}

// explicitScope checks a scope that a caller named: one that does not exist is never a pass.
func (g *Gate) explicitScope(id string) (string, error) {
	if id == "" {
		return "", nil
	}
	// NormalizeID would allocate for an id with capitals.
	id = strings.TrimSpace(id)
	if strings.EqualFold(id, AllScope) {
		return AllScope, nil
	}
	if scope := lookUp(g.scopes, func(s gateScope) bool { return strings.EqualFold(s.id, id) }); scope != nil {
		return scope.id, nil
	}
	return "", notOneOf("scope", append([]string{AllScope}, g.view.Scopes...))
}

// retryAfter returns the seconds until nothing blocks a caller in these scopes.
func (g *Gate) retryAfter(scopes []string, now time.Time) int {
	applies := func(pause PauseView) bool { return pause.Scope == AllScope || slices.Contains(scopes, pause.Scope) }
	until, _ := g.view.blockedUntil(applies, now)
	return secondsUntil(until, now)
}

// blocker says in a sentence what stops a caller in this scope.
func (g *Gate) blocker(scope string) string {
	if pause, ok := g.view.Pause(scope); ok && !g.readOnly {
		return "We have paused " + pause.Label + "."
	}
	return g.view.Summary
}
