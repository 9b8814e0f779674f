package config

import (
	"github.com/statusportal/portal/domain/status"
)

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
			ID:    id,
			Label: fields.key("label").label(labelFor(id)),
			Group: fields.key("group").label(""),
			Scope: readScopeReference(fields.key("scope"), catalog),
		})
	}
	return components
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
