// Package openapi describes the portal's API in OpenAPI 3.0, which more client
// generators read than 3.1.
//
// The source is in spec/, one file a topic. Each is a part of the document, with
// one addition: an operation names traits, such as its role, in place of
// repeating the parameters and refusals that come with them.
package openapi

import (
	"embed"
	"fmt"
	"io/fs"

	"go.yaml.in/yaml/v3"

	"github.com/statusportal/portal/internal/buildinfo"
	"github.com/statusportal/portal/internal/plainjson"
)

//go:embed spec/*.yaml
var spec embed.FS

// Document returns the description, as JSON, of the portal at a base URL.
func Document(baseURL string) ([]byte, error) {
	document := object{
		"info":    object{"version": buildinfo.Version()},
		"servers": []any{object{"url": baseURL}},
	}
	if err := assemble(document, spec); err != nil {
		return nil, err
	}
	return plainjson.Marshal(document)
}

// assemble merges the topics into a document, and its traits into its operations.
func assemble(document object, files fs.FS) error {
	topics, err := fs.Glob(files, "spec/*.yaml")
	if err != nil {
		return err
	}
	for _, topic := range topics {
		if err := addTopic(document, files, topic); err != nil {
			return fmt.Errorf("%s: %w", topic, err)
		}
	}
	return expandTraits(document)
}

func addTopic(document object, files fs.FS, name string) error {
	source, err := fs.ReadFile(files, name)
	if err != nil {
		return err
	}
	var topic object
	if err := yaml.Unmarshal(source, &topic); err != nil {
		return err
	}
	return merge(document, topic)
}
