package status

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// A Gate judges requests and jobs by one public view. It is safe for concurrent use.
// The time of a decision does not grow with the number of scopes, paths or pauses.
type Gate struct {
	view     *PublicView
	readOnly bool
	// scopes holds every scope by id, and all is the one for [AllScope].
	scopes map[string]*gateScope
	all    *gateScope
	// names and paths lead to the scopes that are locked, as no other can refuse.
	names, paths patternTree
	exempt       patternTree
}

type gateScope struct {
	id string
	// rank says which scope a refusal names: paused ones come first.
	rank int
	// pauseEnds has an entry for each pause, which is nil if that lasts until lifted.
	pauseEnds []*time.Time
	// blocker says in a sentence what stops a caller while the scope is locked.
	blocker string
	locked  bool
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
	g := &Gate{view: view, readOnly: view.ReadOnly(), scopes: make(map[string]*gateScope, len(view.Scopes)+1)}
	g.all = g.scope(AllScope)
	g.all.blocker, g.all.locked = view.Summary, g.readOnly
	for _, pause := range view.PausedScopes {
		scope := g.scope(pause.Scope)
		scope.pauseEnds = append(scope.pauseEnds, pause.ExpiresAt)
		if g.readOnly {
			g.lock(scope, view.Summary, routes)
		} else {
			g.lock(scope, "We have paused "+pause.Label+".", routes)
		}
	}
	for _, id := range view.Scopes {
		if scope := g.scope(id); g.readOnly {
			g.lock(scope, view.Summary, routes)
		}
	}
	for _, written := range routes.Exempt {
		g.exempt.add(parsePattern(written), g.all)
	}
	return g
}

// scope returns the scope with this id, which it adds if it is new.
func (g *Gate) scope(id string) *gateScope {
	if g.scopes[id] == nil {
		g.scopes[id] = &gateScope{id: id, rank: len(g.scopes)}
	}
	return g.scopes[id]
}

func (g *Gate) lock(scope *gateScope, blocker string, routes Routes) {
	if scope.locked {
		return
	}
	scope.blocker, scope.locked = blocker, true
	g.names.add(parsePattern(scope.id), scope)
	for _, written := range routes.Scopes[scope.id] {
		g.paths.add(parsePattern(written), scope)
		if bare, ok := withoutSuffix(written); ok {
			g.paths.add(parsePattern(bare), scope)
		}
	}
}

// View returns the view that the gate judges by.
func (g *Gate) View() *PublicView { return g.view }

// Locks reports whether the gate refuses any write or defers any job.
func (g *Gate) Locks() bool { return g.readOnly || len(g.view.PausedScopes) > 0 }

// explicitScope finds a scope that a caller named: one that does not exist is never a pass.
// It returns nil if the caller named none.
func (g *Gate) explicitScope(id string) (scope *gateScope, err error) {
	if id != "" {
		scope, err = g.findScope(id)
	}
	return scope, err
}

func (g *Gate) findScope(id string) (*gateScope, error) {
	id = strings.TrimSpace(id)
	if scope := g.scopes[id]; scope != nil {
		return scope, nil
	}
	// NormalizeID would allocate for an id with capitals. This has room for the longest.
	lowered := make([]byte, 0, 64)
	for _, char := range id {
		// By way of upper case, as EqualFold takes a long s for an s.
		lowered = utf8.AppendRune(lowered, unicode.ToLower(unicode.ToUpper(char)))
	}
	if scope := g.scopes[string(lowered)]; scope != nil && strings.EqualFold(scope.id, id) {
		return scope, nil
	}
	return nil, notOneOf("scope", append([]string{AllScope}, g.view.Scopes...))
}

// retryAfter returns the seconds until nothing blocks a caller in these scopes.
func (g *Gate) retryAfter(now time.Time, scopes ...*gateScope) int {
	wait := blockage{now: now}
	wait.addPauses(g.all.pauseEnds...)
	for _, scope := range scopes {
		wait.addPauses(scope.pauseEnds...)
	}
	wait.addWindows(g.view.MaintenanceWindows)
	return secondsUntil(wait.until, now)
}
