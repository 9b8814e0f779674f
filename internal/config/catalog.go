package config

import (
	"slices"
	"unicode/utf8"

	"github.com/statusportal/portal/domain/status"
)

// maxDescription is the length in characters of the longest description.
const maxDescription = 1000

// readCatalog also reports whether the built-in scopes and components apply.
func readCatalog(top *mapping) (catalog *status.Catalog, builtin bool) {
	catalog = status.BuiltinCatalog()
	catalog.Environment = top.key("environment").label(catalog.Environment)
	catalog.ExemptPaths = readPaths(top.key("gate").mapping().key("exemptPaths"))

	scopes, components := top.key("scopes"), top.key("components")
	builtin = !scopes.given() && !components.given()
	if !builtin {
		catalog.Scopes = readScopes(scopes)
		catalog.Components = readComponents(components, catalog)
		catalog.StoreComponent = ""
	}
	catalog.Groups = readGroups(top.key("groups"), catalog)
	return catalog, builtin
}

func readScopes(v value) []status.Scope {
	var scopes []status.Scope
	ids, capabilities := idSet{}, idSet{}
	for _, entry := range v.list() {
		fields := entry.mapping()
		idField := fields.required("id")
		id, ok := ids.define(idField)
		if id == status.AllScope {
			idField.report("%s is reserved for the scope that covers all others", idField.written())
		} else if ok {
			if line, taken := capabilities.claim(status.CapabilityName(id), idField); taken {
				idField.report("%s would have the same name in the capabilities as the id on line %d; "+
					"they must differ in more than - and _", idField.written(), line)
			}
		}
		scopes = append(scopes, status.Scope{
			ID:     id,
			Label:  fields.key("label").label(labelFor(id)),
			Impact: choice(fields.key("impact"), status.HighImpact, status.HighImpact, status.LowImpact),
			Paths:  readPaths(fields.key("paths")),
		})
	}
	return scopes
}

func readComponents(v value, catalog *status.Catalog) []status.Component {
	var components []status.Component
	ids := idSet{}
	for _, entry := range v.list() {
		fields := entry.mapping()
		id, _ := ids.define(fields.required("id"))
		components = append(components, status.Component{
			ID:          id,
			Label:       fields.key("label").label(labelFor(id)),
			Description: readDescription(fields.key("description")),
			Group:       fields.key("group").label(""),
			Scope:       readScopeReference(fields.key("scope"), catalog),
		})
	}
	return components
}

func readGroups(v value, catalog *status.Catalog) []status.Group {
	var groups []status.Group
	ids, labels := idSet{}, idSet{}
	for _, entry := range v.list() {
		fields := entry.mapping()
		idField, labelField := fields.required("id"), fields.required("label")
		id, ok := ids.define(idField)
		if _, taken := catalog.Component(id); ok && taken {
			idField.report("%s is already the id of a component", idField.written())
		}
		label := labelField.label("")
		if labelField.given() {
			if label == "" || !slices.ContainsFunc(catalog.Components, func(c status.Component) bool { return c.Group == label }) {
				labelField.report("%s is not the group of any component", labelField.written())
			} else if line, taken := labels.claim(label, labelField); taken {
				labelField.report("%s is already used on line %d", labelField.written(), line)
			}
		}
		groups = append(groups, status.Group{ID: id, Label: label, Description: readDescription(fields.key("description"))})
	}
	return groups
}

func readDescription(v value) string {
	text, _ := v.public().text()
	if utf8.RuneCountInString(text) > maxDescription {
		v.report("must be at most %d characters long", maxDescription)
	}
	return text
}

func readScopeReference(v value, catalog *status.Catalog) string {
	text, ok := v.public().text()
	if !ok {
		return ""
	}
	id := status.NormalizeID(text)
	if _, exists := catalog.Scope(id); !exists {
		v.report("%s is not one of the scopes in this file", v.written())
	}
	return id
}
