package views

import (
	"net/url"
	"slices"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
)

// The controls that say what a subscriber hears of, and the values of the first.
const (
	aboutControl, groupsControl, componentsControl = "about", "groups", "components"
	aboutEverything, aboutChosen                   = "everything", "chosen"
)

// unfoldedComponents is how many are shown without folding their groups.
const unfoldedComponents = 24

func aboutField() field { return field{name: aboutControl, label: "Send updates about"} }

func chosenField() field { return field{name: componentsControl, subject: "The components"} }

func aboutOptions() []option {
	return []option{{aboutEverything, "Everything"}, {aboutChosen, "Components that I choose"}}
}

// A shelf is the components of one group, as check boxes.
type shelf struct {
	// group is empty for those that have none.
	group, heading string
	components     []option
}

// shelves are in the order of the public page.
func shelves(catalog *status.Catalog) []shelf {
	var arranged []shelf
	for _, component := range catalog.Components {
		i := slices.IndexFunc(arranged, func(s shelf) bool { return s.group == component.Group })
		if i < 0 {
			i = len(arranged)
			arranged = append(arranged, shelf{group: component.Group, heading: group{title: component.Group}.heading(i == 0)})
		}
		arranged[i].components = append(arranged[i].components, option{component.ID, component.Label})
	}
	return arranged
}

// hasOwnBox reports that one check box stands for the whole shelf.
func (s shelf) hasOwnBox() bool { return s.group != "" && len(s.components) > 1 }

// among returns the ids on the shelf that are also in ids.
func (s shelf) among(ids []string) (found []string) {
	for _, component := range s.components {
		if slices.Contains(ids, component.value) {
			found = append(found, component.value)
		}
	}
	return found
}

func (s shelf) isTicked(form Form) bool {
	return form.holds(groupsControl, s.group) || len(s.among(form.Values[componentsControl])) > 0
}

// ComponentsForm returns the form that shows a choice. No ids means everything.
func ComponentsForm(catalog *status.Catalog, ids []string) Form {
	if len(ids) == 0 {
		return Form{}
	}
	values := url.Values{aboutControl: {aboutChosen}}
	for _, s := range shelves(catalog) {
		if chosen := s.among(ids); s.hasOwnBox() && len(chosen) == len(s.components) {
			values.Add(groupsControl, s.group)
		} else {
			values[componentsControl] = append(values[componentsControl], chosen...)
		}
	}
	return Form{Values: values}
}

// ChosenComponents reads such a form. A group stands for the components that it has now.
func ChosenComponents(catalog *status.Catalog, typed url.Values) ([]string, error) {
	about := typed.Get(aboutControl)
	if about == aboutEverything {
		return nil, nil // The boxes are hidden, and may still be ticked.
	}
	ids, all := slices.Clone(typed[componentsControl]), shelves(catalog)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(typed[groupsControl]))) {
		i := slices.IndexFunc(all, func(s shelf) bool { return s.group == name })
		if i < 0 {
			return nil, fault.Field(componentsControl, "must be among those that the page shows")
		}
		for _, component := range all[i].components {
			ids = append(ids, component.value)
		}
	}
	if len(ids) == 0 && about != "" {
		return nil, fault.Field(componentsControl, "must include at least one, unless you choose Everything")
	}
	return ids, nil
}
