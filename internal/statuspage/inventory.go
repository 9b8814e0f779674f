package statuspage

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/statusportal/portal/internal/config"
)

// Evidence is where a component was found.
type evidence int

// The kinds of evidence, from the best.
const (
	listed evidence = iota
	insideEvent
	insideUpdate
)

// An item is a component or group, with the ids that the portal gives it and its group.
type item struct {
	component

	evidence  evidence
	isRekeyed bool
	// isOrphan reports that its group is named nowhere.
	isOrphan bool
}

// An inventory has every component and group that a page names anywhere.
type inventory struct {
	// items are in the page's order.
	items []*item
	byID  map[string]*item
	// hasList reports that the page's own list of components was read.
	hasList bool
}

// takeInventory takes both lists newest first, so that the first word on a component holds.
func takeInventory(documents []*document, events []kindedEvent) *inventory {
	inv := &inventory{byID: map[string]*item{}}
	for _, doc := range documents {
		inv.hasList = inv.hasList || len(doc.Components) > 0
		for _, found := range doc.Components {
			inv.add(found, listed)
		}
	}
	for _, source := range events {
		for _, found := range source.Components {
			inv.add(found, insideEvent)
		}
	}
	for _, source := range events {
		for _, entry := range source.Updates {
			for _, change := range entry.Shifts {
				inv.addMention(change)
			}
		}
	}
	inv.arrange()
	return inv
}

func (inv *inventory) add(found component, from evidence) *item {
	id := found.portalID()
	if _, known := inv.byID[id]; !known {
		added := &item{component: found, evidence: from, isRekeyed: id != found.ID}
		added.ID, added.GroupID = id, nullable(portalID(string(found.GroupID)))
		inv.items, inv.byID[id] = append(inv.items, added), added
	}
	return inv.byID[id]
}

// addMention learns from a name such as "Europe - API". In a file of incidents
// alone, that is the only trace of what a group is called.
func (inv *inventory) addMention(change shift) {
	known := inv.add(component{ID: change.Code, Name: change.Name}, insideUpdate)
	if group, ok := strings.CutSuffix(change.Name, " - "+known.Name); ok && known.GroupID != "" {
		inv.add(component{ID: string(known.GroupID), Name: group, Group: true}, insideUpdate)
	}
}

// arrange settles who is in which group, and sorts by position. What the
// page's list does not have comes after what it has.
func (inv *inventory) arrange() {
	for _, group := range inv.items {
		for _, id := range group.Members {
			if member := inv.byID[portalID(id)]; member != nil {
				member.GroupID = cmp.Or(member.GroupID, nullable(group.ID))
			}
		}
	}
	for _, found := range inv.items {
		if group := inv.byID[string(found.GroupID)]; found.Group || group == nil || !group.Group {
			found.isOrphan, found.GroupID = found.GroupID != "" && group == nil, ""
		}
	}
	slices.SortStableFunc(inv.items, func(a, b *item) int {
		return cmp.Or(cmp.Compare(a.evidence, b.evidence), cmp.Compare(cmp.Or(a.Position, math.MaxInt), cmp.Or(b.Position, math.MaxInt)))
	})
}

// inside returns the members of a group, or with no id what is in none.
func (inv *inventory) inside(groupID string) []*item {
	return slices.DeleteFunc(slices.Clone(inv.items), func(found *item) bool { return string(found.GroupID) != groupID })
}

// affectedBy returns the ids of an event's components, with its members in place of a group.
func (inv *inventory) affectedBy(source *event) []string {
	ids := []string{}
	for _, named := range source.Components {
		affected := []*item{inv.byID[named.portalID()]}
		if affected[0].Group {
			affected = inv.inside(affected[0].ID)
		}
		for _, found := range affected {
			if !slices.Contains(ids, found.ID) {
				ids = append(ids, found.ID)
			}
		}
	}
	return ids
}

func (c *component) portalID() string { return cmp.Or(portalID(c.ID), derivedID("name", c.Name)) }

// portalID keeps an id if portal.yaml can hold it, as every id of Statuspage's own is.
func portalID(id string) string {
	if id == "" || config.IsID(id) {
		return id
	}
	return derivedID("id", id)
}
