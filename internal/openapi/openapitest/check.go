package openapitest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
)

// Check holds an answer to the document, and its request too if the portal accepted
// that. It returns the id of their operation, which is empty for a page or a route
// that the document lacks. The request's body must be one that GetBody can repeat.
func (c *Contract) Check(response *http.Response, body []byte) (operationID string, err error) {
	request := response.Request
	operation, parameters := c.find(request.Method, request.URL.Path)
	if operation == nil || isPage(operation, response) {
		return "", nil
	}
	input := &openapi3filter.RequestValidationInput{
		Request: request.Clone(request.Context()), PathParams: parameters, Route: operation.Route,
		Options: &openapi3filter.Options{
			AuthenticationFunc: openapi3filter.NoopAuthenticationFunc,
			// The answer's body is checked more strictly than the library can.
			ExcludeResponseBody: true, IncludeResponseStatus: true, SkipSettingDefaults: true,
		},
	}
	err = checkResponse(input, response, body)
	if err == nil && response.StatusCode < http.StatusBadRequest {
		err = checkRequest(input)
	}
	if err != nil {
		err = fmt.Errorf("%s %s, answered with %d, departs from the OpenAPI document: %w", request.Method, request.URL.Path, response.StatusCode, err)
	}
	return operation.Operation.OperationID, err
}

// isPage tells a page or a form from an operation whose path ends alike, as /console/incidents does.
func isPage(operation *Operation, response *http.Response) bool {
	success := operation.Operation.Responses.Status(http.StatusOK)
	answersHTML := success != nil && success.Value.Content.Get("text/html") != nil
	return strings.Contains(response.Request.URL.Path, "/console/") ||
		(!answersHTML && strings.HasPrefix(response.Header.Get("Content-Type"), "text/html"))
}

func checkResponse(input *openapi3filter.RequestValidationInput, response *http.Response, body []byte) error {
	if err := openapi3filter.ValidateResponse(input.Request.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Options: input.Options,
		Status: response.StatusCode, Header: response.Header, Body: io.NopCloser(bytes.NewReader(body)),
	}); err != nil {
		return err
	}
	documented := input.Route.Operation.Responses.Status(response.StatusCode)
	if documented == nil {
		return fmt.Errorf("it has no status %d", response.StatusCode)
	}
	if len(documented.Value.Content) == 0 && len(body) == 0 {
		return nil
	}
	contentType := response.Header.Get("Content-Type")
	content := documented.Value.Content.Get(contentType)
	switch {
	case content == nil:
		return fmt.Errorf("it has no content of type %q", contentType)
	case strings.Contains(contentType, "json"):
		return checkJSON(content.Schema.Value, body)
	default:
		return nil
	}
}

// CheckPush holds a message of the socket to the document.
func (c *Contract) CheckPush(message []byte) error {
	if err := checkJSON(c.Document.Components.Schemas["StatusPush"].Value, message); err != nil {
		return fmt.Errorf("a push departs from the OpenAPI document: %w", err)
	}
	return nil
}

func checkJSON(schema *openapi3.Schema, text []byte) error {
	var value any
	if err := json.Unmarshal(text, &value); err != nil {
		return err
	}
	if err := schema.VisitJSON(value, openapi3.VisitAsResponse()); err != nil {
		return err
	}
	return checkDocumented(schema, value, "")
}
