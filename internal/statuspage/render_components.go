package statuspage

import (
	"slices"

	"github.com/statusportal/portal/domain/status"
)

func (r *renderer) listComponents() {
	catalog := r.situation.Catalog
	r.components, r.places = []component{}, make(map[string]int, len(catalog.Components))
	topLevel := 0
	for _, source := range catalog.Components {
		view := r.situation.Public.Components[source.ID]
		shown := component{
			ID: source.ID, Name: inert(source.Label), Description: nullable(inert(source.Description)),
			Status: conditionOf(view), PageID: r.pageID, Showcase: true,
			// The portal does not know when a component was added to its file.
			CreatedAt: r.time(view.UpdatedAt), UpdatedAt: r.time(view.UpdatedAt),
		}
		if source.Group == "" {
			topLevel++
			shown.Position = topLevel
			r.list(shown)
			continue
		}
		group := groupOf(catalog, source.Group)
		if _, listed := r.places[group.ID]; !listed {
			topLevel++
			r.list(component{
				ID: group.ID, Name: inert(group.Label), Description: nullable(inert(group.Description)),
				Status: operational, PageID: r.pageID, Group: true, Position: topLevel, CreatedAt: shown.CreatedAt,
			})
		}
		r.components[r.places[group.ID]].adopt(&shown)
		r.list(shown)
	}
}

func (r *renderer) list(shown component) {
	r.places[shown.ID] = len(r.components)
	r.components = append(r.components, shown)
}

// adopt makes member the last of a group, which shows as its worst member does.
func (c *component) adopt(member *component) {
	c.Members = append(c.Members, member.ID)
	c.Status = worse(c.Status, member.Status)
	c.UpdatedAt.Time = latest(c.UpdatedAt.Time, member.UpdatedAt.Time)
	member.GroupID, member.Position = nullable(c.ID), len(c.Members)
}

func groupOf(catalog *status.Catalog, label string) status.Group {
	if i := slices.IndexFunc(catalog.Groups, func(group status.Group) bool { return group.Label == label }); i >= 0 {
		return catalog.Groups[i]
	}
	return status.Group{ID: derivedID("group", label), Label: label}
}

func conditionOf(view status.ComponentView) condition {
	impact := operational
	if view.Impact != status.NoImpact {
		impact = condition(view.Impact)
	}
	return conditionIn(view.State, impact)
}

// conditionIn returns how something in a state shows, given how it would without one.
func conditionIn(state status.State, otherwise condition) condition {
	switch state {
	case status.Maintenance:
		return underMaintenance
	case status.Paused:
		// Writes are refused, and reads go on.
		return worse(partialOutage, otherwise)
	case status.Degraded:
		return worse(degradedPerformance, otherwise)
	default:
		return otherwise
	}
}

func worse(a, b condition) condition {
	return conditions[max(slices.Index(conditions, a), slices.Index(conditions, b))]
}
