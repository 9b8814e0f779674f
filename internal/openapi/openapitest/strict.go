package openapitest

import (
	"fmt"

	"github.com/getkin/kin-openapi/openapi3"
)

// checkDocumented fails on a field that a schema does not name. The document leaves
// the schemas of answers open, so that a generated client survives a newer portal.
// The value must have passed the schema.
func checkDocumented(schema *openapi3.Schema, value any, pointer string) error {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			if err := checkDocumented(schema.Items.Value, item, fmt.Sprintf("%s/%d", pointer, i)); err != nil {
				return err
			}
		}
	case map[string]any:
		if takesAny := schema.AdditionalProperties.Has; takesAny != nil && *takesAny {
			return nil
		}
		for name, field := range value {
			described := property(schema, name)
			if described == nil {
				return fmt.Errorf("the field %s/%s is not documented", pointer, name)
			}
			if err := checkDocumented(described.Value, field, pointer+"/"+name); err != nil {
				return err
			}
		}
	}
	return nil
}

func property(schema *openapi3.Schema, name string) *openapi3.SchemaRef {
	if own, ok := schema.Properties[name]; ok {
		return own
	}
	for _, part := range schema.AllOf {
		if inherited := property(part.Value, name); inherited != nil {
			return inherited
		}
	}
	return schema.AdditionalProperties.Schema
}
