package views

import (
	"slices"
	"strings"

	"github.com/statusportal/portal/domain/status"
)

// A group is the components under one heading.
type group struct {
	title, description string
	components         []status.Component
}

// groups arranges the components in the catalog's order, each group where its first one stands.
func groups(catalog *status.Catalog) []group {
	var arranged []group
	for _, component := range catalog.Components {
		i := slices.IndexFunc(arranged, func(g group) bool { return g.title == component.Group })
		if i < 0 {
			i, arranged = len(arranged), append(arranged, group{title: component.Group})
		}
		arranged[i].components = append(arranged[i].components, component)
	}
	for _, described := range catalog.Groups {
		if i := slices.IndexFunc(arranged, func(g group) bool { return g.title == described.Label }); i >= 0 {
			arranged[i].description = described.Description
		}
	}
	return arranged
}

// heading also names the components that have no group.
func (g group) heading(isFirst bool) string {
	switch {
	case g.title != "":
		return g.title
	case isFirst:
		return "Components"
	default:
		return "Other components"
	}
}

// troubled returns the components that have a problem of their own, the worst first.
// What an incident does to them is left to that incident to tell.
func troubled(catalog *status.Catalog, view *status.PublicView) []status.ComponentView {
	var found []status.ComponentView
	for _, component := range catalog.Components {
		shown := view.Components[component.ID]
		if own := shown.Trouble(); own.Impact != status.NoImpact {
			shown.Impact, shown.Problem = own.Impact, own.Problem
			found = append(found, shown)
		}
	}
	slices.SortStableFunc(found, func(a, b status.ComponentView) int { return b.Impact.Severity() - a.Impact.Severity() })
	return found
}

// splitWindows separates the windows that are running from those that are announced.
func splitWindows(view *status.PublicView) (running, coming []status.WindowView) {
	for _, window := range view.MaintenanceWindows {
		if window.Active {
			running = append(running, window)
		} else {
			coming = append(coming, window)
		}
	}
	return running, coming
}

func windowTitle(catalog *status.Catalog, window status.WindowView) string {
	if window.AffectsAll() {
		return "Maintenance"
	}
	labels := make([]string, len(window.AffectedScopes))
	for i, id := range window.AffectedScopes {
		labels[i] = id
		if scope, ok := catalog.Scope(id); ok {
			labels[i] = scope.Label
		}
	}
	return "Maintenance: " + strings.Join(labels, ", ")
}

func windowEffect(window status.WindowView) string {
	switch {
	case !window.Blocking:
		return "No interruption is expected."
	case window.Active:
		return "You can look around as usual, but changes are on hold."
	default:
		return "Changes will be on hold during this time."
	}
}
