package openapi

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
)

func assembled(first, second string) (object, error) {
	document := object{}
	return document, assemble(document, fstest.MapFS{"spec/a.yaml": {Data: []byte(first)}, "spec/b.yaml": {Data: []byte(second)}})
}

func TestTopicsAndTraitsAreMerged(t *testing.T) {
	got, err := assembled(`
tags: [a]
traits:
  always: {responses: {"500": {}}}
  cached: {parameters: [etag], responses: {"200": {headers: etag}}}
  public: {traits: [cached], security: []}
paths: {/a: {get: {traits: [public], parameters: [id], responses: {"200": {description: a}}}}}
`, `
tags: [b]
paths: {/b: {get: {traits: [cached], responses: {"200": {description: b}}}}}
`)
	if err != nil {
		t.Fatal(err)
	}
	var want object
	if err := yaml.Unmarshal([]byte(`
tags: [a, b]
paths:
  /a: {get: {security: [], parameters: [etag, id], responses: {"200": {headers: etag, description: a}, "500": {}}}}
  /b: {get: {parameters: [etag], responses: {"200": {headers: etag, description: b}, "500": {}}}}
`), &want); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAMistakeInATopicIsNamed(t *testing.T) {
	for second, want := range map[string]string{
		`info: {title: b}`:                       "spec/b.yaml: info: title: is both a and b",
		`info: [b]`:                              "spec/b.yaml: info: is both",
		`paths: {/b: {get: {traits: [cashed]}}}`: "get /b: there is no trait cashed",
		`paths: {`:                               "spec/b.yaml: yaml:",
	} {
		if _, err := assembled(`info: {title: a}`, second); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", second, err, want)
		}
	}
}
