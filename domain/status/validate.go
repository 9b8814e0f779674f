package status

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/fault"
)

// listedIDs is how many of the allowed ids an error names.
const listedIDs = 20

func checkEnd(field string, end, now time.Time) error {
	if reached(end, now) {
		return fault.Field(field, "must be in the future")
	}
	return nil
}

// checkScopes returns the ids normalized, each once, if they all exist.
func (c *Catalog) checkScopes(field string, ids []string) ([]string, error) {
	var checked []string
	for _, id := range ids {
		scope, known := c.Scope(NormalizeID(id))
		if !known {
			return nil, c.unknownScope(field)
		}
		if !slices.Contains(checked, scope.ID) {
			checked = append(checked, scope.ID)
		}
	}
	return checked, nil
}

// CheckComponents returns the ids normalized, each once, if each is in the
// catalog or among those that are kept from an earlier one. Nil stays nil.
func (c *Catalog) CheckComponents(field string, ids, kept []string) ([]string, error) {
	if ids == nil {
		return nil, nil
	}
	checked := labelSet{}
	for _, id := range ids {
		id = NormalizeID(id)
		if _, known := c.Component(id); !known && !slices.Contains(kept, id) {
			return nil, c.unknownComponent(field)
		}
		checked.add(id)
	}
	return checked, nil
}

func (c *Catalog) scopeIDs() []string {
	ids := make([]string, len(c.Scopes))
	for i, scope := range c.Scopes {
		ids[i] = scope.ID
	}
	return ids
}

func (c *Catalog) unknownScope(field string) error {
	return notOneOf(field, append([]string{AllScope}, c.scopeIDs()...))
}

func (c *Catalog) unknownComponent(field string) error {
	ids := make([]string, len(c.Components))
	for i, component := range c.Components {
		ids[i] = component.ID
	}
	return notOneOf(field, ids)
}

// notOneOf leaves out the refused value, which may be a secret pasted in the wrong place.
func notOneOf(field string, allowed []string) error {
	if len(allowed) == 0 {
		return fault.Field(field, "must name something in the configuration, which lists none")
	}
	list := strings.Join(allowed[:min(len(allowed), listedIDs)], ", ")
	if more := len(allowed) - listedIDs; more > 0 {
		list += fmt.Sprintf(" or %d more", more)
	}
	return fault.Field(field, "must be one of: %s", list)
}
