package openapi

import (
	"fmt"
	"maps"
	"slices"
)

type object = map[string]any

// merge adds one object to another: objects key by key, and lists end to end. Any
// other value may be given only once, so that no topic silently overrides another.
// It copies what it changes below into, as many operations share a trait.
func merge(into, from object) error {
	for key, value := range from {
		present, taken := into[key]
		if !taken {
			into[key] = value
			continue
		}
		joined, err := join(present, value)
		if err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		into[key] = joined
	}
	return nil
}

func join(first, second any) (any, error) {
	switch first := first.(type) {
	case object:
		if second, ok := second.(object); ok {
			joined := maps.Clone(first)
			return joined, merge(joined, second)
		}
	case []any:
		if second, ok := second.([]any); ok {
			return slices.Concat(first, second), nil
		}
	}
	return nil, fmt.Errorf("is both %v and %v", first, second)
}
