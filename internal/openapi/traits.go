package openapi

import "fmt"

const (
	// traitsKey holds the traits by name in a topic, and a list of their names in an operation or another trait.
	traitsKey = "traits"
	// commonTrait is the one that every operation has.
	commonTrait = "always"
)

// expandTraits leaves a document that is plain OpenAPI.
func expandTraits(document object) error {
	traits, _ := document[traitsKey].(object)
	delete(document, traitsKey)

	paths, _ := document["paths"].(object)
	for path, item := range paths {
		methods, _ := item.(object)
		for method, operation := range methods {
			expanded := object{}
			for _, part := range []any{traits[commonTrait], operation} {
				if err := addWithTraits(expanded, part, traits); err != nil {
					return fmt.Errorf("%s %s: %w", method, path, err)
				}
			}
			delete(expanded, traitsKey)
			methods[method] = expanded
		}
	}
	return nil
}

// addWithTraits adds a part to an operation after the traits that the part names,
// so that a trait's parameters come first.
func addWithTraits(operation object, part any, traits object) error {
	fields, _ := part.(object)
	names, _ := fields[traitsKey].([]any)
	for _, name := range names {
		trait, ok := traits[fmt.Sprint(name)]
		if !ok {
			return fmt.Errorf("there is no trait %v", name)
		}
		if err := addWithTraits(operation, trait, traits); err != nil {
			return err
		}
	}
	return merge(operation, fields)
}
