package openapi_test

import (
	"os"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/statusportal/portal/internal/openapi/openapitest"
)

func load(t *testing.T) *openapitest.Contract {
	t.Helper()
	contract, err := openapitest.Load()
	if err != nil {
		t.Fatal(err)
	}
	return contract
}

func TestTheDocumentAndItsExamplesAreValid(t *testing.T) {
	if err := load(t).Document.Validate(t.Context(), openapi3.EnableExamplesValidation(), openapi3.EnableSchemaFormatValidation()); err != nil {
		t.Error(err)
	}
}

func TestEveryOperationHasWhatAGeneratorNeeds(t *testing.T) {
	contract := load(t)
	for _, route := range contract.Operations {
		operation := route.Operation
		if operation.OperationID == "" || operation.Summary == "" || operation.Security == nil ||
			len(operation.Tags) != 1 || contract.Document.Tags.Get(operation.Tags[0]) == nil {
			t.Errorf("%s %s needs an operationId, a summary, a trait for who may call it and one known tag", route.Method, route.Path)
		}
	}
}

func TestTheManualListsEveryPath(t *testing.T) {
	manual, err := os.ReadFile("../../docs/api.md")
	if err != nil {
		t.Fatal(err)
	}
	for path := range load(t).Document.Paths.Map() {
		if !strings.HasPrefix(path, "/api/v2/") && !strings.Contains(string(manual), strings.TrimPrefix(path, "/api/v1")+"`") {
			t.Errorf("docs/api.md lacks %s", path)
		}
	}
}
