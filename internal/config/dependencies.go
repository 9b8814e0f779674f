package config

import (
	"slices"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/probe"
)

// RedisVariable names the Redis that the built-in component "cache" follows.
const RedisVariable = "REDIS_URL"

const (
	cacheID      = "cache"
	maxFailAfter = 100
	// maxInterval leaves room for the heartbeat of a yearly job.
	maxInterval = 400 * 24 * time.Hour
	maxTimeout  = 5 * time.Minute
)

// readDependencies also lists them in the catalog.
func readDependencies(v value, catalog *status.Catalog, builtin bool) []probe.Spec {
	var specs []probe.Spec
	ids := idSet{}
	for _, entry := range v.list() {
		specs = append(specs, readDependency(entry, ids, catalog))
	}
	if _, replaced := ids[cacheID]; builtin && !replaced {
		specs = append(specs, builtinCache(v.doc.variables)...)
	}
	for _, spec := range specs {
		catalog.Dependencies = append(catalog.Dependencies, spec.Dependency)
	}
	return specs
}

func readDependency(entry value, ids idSet, catalog *status.Catalog) probe.Spec {
	entry.needs = &needs{}
	fields := entry.mapping()
	spec := probe.Spec{
		Dependency: status.Dependency{
			ID:          readDependencyID(fields.required("id"), ids),
			Component:   readComponentReference(fields.key("component"), catalog),
			Criticality: status.Optional,
		},
		Target:   readTarget(fields.required("target")),
		Interval: fields.key("interval").duration(probe.DefaultInterval, time.Second, maxInterval),
	}
	if fields.key("critical").boolean(false) {
		spec.Criticality = status.Critical
	}
	spec.Remediation, _ = fields.key("remediation").text()
	readProbe(fields, &spec)
	spec.ConfigKeys = entry.needs.keys
	return spec
}

func readDependencyID(v value, ids idSet) string {
	needs := v.needs
	// Without its id, a dependency could not even be shown as misconfigured.
	v.needs = nil
	id, _ := ids.define(v)
	if id == status.StoreDependency {
		v.report("%s is reserved for the portal's own database", v.written())
	}
	if v.given() {
		needs.note(v.node.Value, v.doc.variables)
	}
	return id
}

func readComponentReference(v value, catalog *status.Catalog) string {
	text, ok := v.public().text()
	if !ok {
		return ""
	}
	id := status.NormalizeID(text)
	if _, exists := catalog.Component(id); !exists {
		v.report("%s is not one of the components", v.written())
	}
	return id
}

// readTarget refuses only what is wrong in the file itself. A bad variable
// makes the dependency misconfigured, and the start goes on.
func readTarget(v value) string {
	target, ok := v.scalar("text")
	if ok && !variablePattern.MatchString(v.node.Value) {
		if _, err := probe.ParseTarget(target); err != nil {
			v.report("is not valid: %v", err)
		}
	}
	return target
}

// builtinCache returns the dependency that follows [RedisVariable], if that is set.
func builtinCache(variables *variables) []probe.Spec {
	if !variables.hasValue(RedisVariable) {
		return nil
	}
	target := strings.TrimSpace(variables.expandForProbe("${"+RedisVariable+"}", false))
	if !slices.Contains([]probe.Kind{probe.Redis, probe.RedisTLS}, probe.KindOf(target)) {
		target = "" // Misconfigured, where it would otherwise be probed as something else.
	}
	return []probe.Spec{{
		Dependency: status.Dependency{ID: cacheID, Component: cacheID, Criticality: status.Optional},
		Target:     target,
		ConfigKeys: []status.ConfigKey{{Key: RedisVariable, Configured: true}},
		Interval:   probe.DefaultInterval,
		Timeout:    probe.DefaultTimeout,
		FailAfter:  probe.DefaultFailAfter,
	}}
}
