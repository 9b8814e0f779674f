package openapitest

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"

	"github.com/getkin/kin-openapi/openapi3filter"
)

// checkRequest reads a body as the portal does: as JSON whatever its type says,
// and with null for a field that is left out.
func checkRequest(input *openapi3filter.RequestValidationInput) error {
	request := input.Request
	body, err := sentBody(request)
	if err != nil {
		return err
	}
	var fields map[string]any
	if json.Unmarshal(body, &fields) == nil {
		maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil })
		if body, err = json.Marshal(fields); err != nil {
			return err
		}
	}
	request.Body, request.GetBody = io.NopCloser(bytes.NewReader(body)), nil
	request.Header.Set("Content-Type", "application/json")
	return openapi3filter.ValidateRequest(request.Context(), input)
}

func sentBody(request *http.Request) ([]byte, error) {
	if request.GetBody == nil {
		return nil, nil
	}
	body, err := request.GetBody()
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(body)
}
