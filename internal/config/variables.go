package config

import (
	"maps"
	"regexp"
	"slices"
	"strings"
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

func newVariables(lookupEnv func(string) (string, bool)) *variables {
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
