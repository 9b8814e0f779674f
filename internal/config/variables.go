package config

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/statusportal/portal/internal/probe"
)

var variablePattern = regexp.MustCompile(`\$\{[A-Za-z_][A-Za-z0-9_]*\}`)

// variables expands ${NAME}, and remembers what it expanded for the redactor.
type variables struct {
	lookupEnv func(string) (string, bool)
	used      map[string]variable
}

type variable struct {
	value string
	// public is set by any one use that gives the value away.
	public bool
}

// newVariables takes nil for an empty environment.
func newVariables(lookupEnv func(string) (string, bool)) *variables {
	if lookupEnv == nil {
		lookupEnv = func(string) (string, bool) { return "", false }
	}
	return &variables{lookupEnv: lookupEnv, used: make(map[string]variable)}
}

// expand replaces each ${NAME} in text once, and lists the names that are not
// set. Whether those are a mistake is for the caller to say.
func (v *variables) expand(text string, public bool) (expanded string, unset []string) {
	expanded = variablePattern.ReplaceAllStringFunc(text, func(reference string) string {
		name := strings.Trim(reference, "${}")
		value, set := v.lookupEnv(name)
		if !set {
			unset = append(unset, name)
		}
		v.used[name] = variable{value: value, public: public || v.used[name].public}
		return value
	})
	return expanded, unset
}

// expandForProbe is expand for a dependency, whose variables may be unset and
// often hold no more than a database's name or a public address.
func (v *variables) expandForProbe(text string, public bool) string {
	return variablePattern.ReplaceAllStringFunc(text, func(reference string) string {
		name := strings.Trim(reference, "${}")
		value, _ := v.lookupEnv(name)
		expanded, _ := v.expand(reference, public || probe.IsHarmless(name, strings.TrimSpace(value)))
		return expanded
	})
}

// hasValue takes an empty variable for unset, since that is how Compose passes one on.
func (v *variables) hasValue(name string) bool {
	value, _ := v.lookupEnv(name)
	return strings.TrimSpace(value) != ""
}

func (v *variables) names() []string { return slices.Sorted(maps.Keys(v.used)) }

func (v *variables) secrets() []string {
	var secrets []string
	for _, name := range v.names() {
		used := v.used[name]
		if secret := strings.TrimSpace(used.value); secret != "" && !used.public {
			secrets = append(secrets, secret)
		}
	}
	return secrets
}
