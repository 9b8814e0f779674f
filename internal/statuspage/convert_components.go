package statuspage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/config"
)

func (c *converter) convertComponents() {
	for _, found := range c.inventory.inside("") {
		if found.Group {
			c.convertGroup(found)
		} else {
			c.convertComponent(found, "")
		}
	}
}

func (c *converter) convertGroup(source *item) {
	group := status.Group{ID: source.ID, Label: cmp.Or(c.label(source.Name), source.ID), Description: c.description(source)}
	members := c.inventory.inside(source.ID)
	switch {
	case len(members) == 0:
		c.note("The group %q has no components, and is left out.", group.Label)
	case slices.ContainsFunc(c.Config.Groups, func(other status.Group) bool { return other.Label == group.Label }):
		c.note("Two groups are named %q, and are now one.", group.Label)
	default:
		c.Config.Groups = append(c.Config.Groups, group)
	}
	for _, member := range members {
		c.convertComponent(member, group.Label)
	}
}

func (c *converter) convertComponent(source *item, group string) {
	converted := status.Component{
		ID: source.ID, Label: cmp.Or(c.label(source.Name), source.ID), Description: c.description(source), Group: group,
	}
	c.Config.Components = append(c.Config.Components, converted)

	if source.isRekeyed {
		c.note("%q had no id that portal.yaml can hold, and now has %s.", converted.Label, converted.ID)
	}
	if source.isOrphan {
		c.note("%q is in a group that no file names; the page's components.json has it.", converted.Label)
	}
	if source.evidence == listed && source.Status != operational {
		c.note("%q was marked %s; here its status follows incidents, probes and operators.", converted.Label, source.Status)
	}
	if source.evidence != listed && c.inventory.hasList {
		c.note("%q is named only in incidents; remove it if it was retired.", converted.Label)
	}
}

func (c *converter) label(raw string) string {
	text := c.text(raw)
	label := config.AsLabel(text)
	if label != strings.TrimSpace(text.String()) {
		c.note("A name is now %q: it must be one line of at most 100 characters, with no ${…}.", label)
	}
	return label
}

func (c *converter) description(source *item) string {
	return config.AsDescription(c.text(string(source.Description)))
}
