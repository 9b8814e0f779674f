package status

import (
	"strings"
	"unicode"
)

// Ids that every installation has.
const (
	// AllScope covers every other scope.
	AllScope = "all"
	// WorkersComponent, where a catalog has it, shows the system's state while jobs are deferred.
	WorkersComponent = "background_workers"
	// StoreDependency is the portal's own database.
	StoreDependency = "store"
)

// A ScopeImpact says how much pausing a scope matters.
type ScopeImpact string

// Pausing a high-impact scope gives [Paused], and a low-impact one [Degraded].
const (
	HighImpact ScopeImpact = "high"
	LowImpact  ScopeImpact = "low"
)

// A Scope is a kind of write that can be paused on its own.
type Scope struct {
	ID     string
	Label  string
	Impact ScopeImpact
	// Paths are prefixes on segment bounds, with * for any one segment.
	Paths []string
}

// A Component is a part of the system that the public page shows.
type Component struct {
	ID    string
	Label string
	// Description may be empty.
	Description string
	// Group is the heading it is shown under; empty for none.
	Group string
	// Scope is the scope whose pause it follows; empty for none.
	Scope string
}

// A Group gives a heading what a program needs to find it. A heading needs none.
type Group struct {
	ID string
	// Label is the [Component.Group] of its members.
	Label       string
	Description string
}

// A Catalog is what exists, in the order in which it is shown. Its ids are
// unique and in the form that [NormalizeID] gives, and it is never modified.
type Catalog struct {
	// Scopes leaves out [AllScope].
	Scopes     []Scope
	Components []Component
	// Groups share no id with Components, and their order does not matter.
	Groups []Group
	// Dependencies leaves out [StoreDependency].
	Dependencies []Dependency
	// ExemptPaths are the applications' routes that no lock stops, written like [Scope.Paths].
	ExemptPaths []string
	// StoreComponent is the component that the portal's own database backs; empty for none.
	StoreComponent string
	// Environment names this installation in the operator view.
	Environment string
}

// BuiltinCatalog returns the catalog of a portal that is not configured.
func BuiltinCatalog() *Catalog {
	const platform, services = "Platform", "Services"
	catalog := &Catalog{
		Scopes: []Scope{
			{ID: "trading", Label: "Trading", Impact: HighImpact},
			{ID: "payments", Label: "Payments", Impact: HighImpact},
			{ID: "withdrawals", Label: "Withdrawals", Impact: HighImpact},
			{ID: "defi", Label: "DeFi", Impact: LowImpact},
			{ID: "oracle", Label: "Oracle", Impact: LowImpact},
			{ID: "reconciliation", Label: "Reconciliation", Impact: LowImpact},
		},
		Components: []Component{
			{ID: "api", Label: "API", Group: platform},
			{ID: "database", Label: "Database", Group: platform},
			{ID: "cache", Label: "Cache", Group: platform},
			{ID: WorkersComponent, Label: "Background workers", Group: platform},
		},
		StoreComponent: "database",
		Environment:    "production",
	}
	for _, scope := range catalog.Scopes {
		catalog.Components = append(catalog.Components,
			Component{ID: scope.ID, Label: scope.Label, Group: services, Scope: scope.ID})
	}
	return catalog
}

// Scope looks a scope up by id. It also finds [AllScope].
func (c *Catalog) Scope(id string) (Scope, bool) {
	if id == AllScope {
		return Scope{ID: AllScope, Label: "All services", Impact: HighImpact}, true
	}
	for _, scope := range c.Scopes {
		if scope.ID == id {
			return scope, true
		}
	}
	return Scope{}, false
}

// Component looks a component up by id.
func (c *Catalog) Component(id string) (Component, bool) {
	for _, component := range c.Components {
		if component.ID == id {
			return component, true
		}
	}
	return Component{}, false
}

// NormalizeID makes ids match without regard to case or surrounding spaces.
func NormalizeID(id string) string { return strings.ToLower(strings.TrimSpace(id)) }

// CapabilityName returns a scope's key in the capabilities, such as
// "bulkExportsEnabled" for "bulk-exports".
func CapabilityName(scopeID string) string {
	var name strings.Builder
	startsWord := false
	for _, char := range scopeID {
		switch {
		case char == '-' || char == '_':
			startsWord = true
		case startsWord:
			name.WriteRune(unicode.ToUpper(char))
			startsWord = false
		default:
			name.WriteRune(char)
		}
	}
	return name.String() + "Enabled"
}
