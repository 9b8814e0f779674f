package config

import (
	"slices"
	"strings"

	"github.com/statusportal/portal/domain/status"
)

// needs are the variables that one dependency refers to. One that has no value
// is a state of the dependency, and not a mistake in the file.
type needs struct {
	keys []status.ConfigKey
}

// note adds the variables in text, and reports whether all of those have a value.
func (n *needs) note(text string, variables *variables) bool {
	complete := true
	for _, reference := range variablePattern.FindAllString(text, -1) {
		name := strings.Trim(reference, "${}")
		key := status.ConfigKey{Key: name, Configured: variables.hasValue(name)}
		if !slices.Contains(n.keys, key) {
			n.keys = append(n.keys, key)
		}
		complete = complete && key.Configured
	}
	return complete
}
