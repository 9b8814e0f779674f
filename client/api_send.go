package client

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

const apiAttemptTimeout = 15 * time.Second

// An apiCall is a request that can be sent more than once.
type apiCall struct {
	method, route string
	body          []byte
	// key is the Idempotency-Key of a write. One without is never sent after it may have arrived.
	key string
	// etag is that of the answer that the caller has.
	etag string
	// accept takes in an answer, and reports whether it is the one wanted.
	accept func(response *http.Response, body []byte) bool
}

// apiSend makes one attempt.
func (c *Client) apiSend(ctx context.Context, call apiCall) error {
	ctx, cancel := context.WithTimeout(ctx, apiAttemptTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, call.method, c.base.JoinPath(call.route).String(), bytes.NewReader(call.body))
	if err != nil {
		return err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("Cache-Control", "no-cache")
	if *c.token != "" {
		request.Header.Set("Authorization", "Bearer "+*c.token)
	}
	if call.body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if call.key != "" {
		request.Header.Set("Idempotency-Key", call.key)
	}
	if call.etag != "" {
		request.Header.Set("If-None-Match", call.etag)
	}

	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := readAnswer(response.Body)
	switch {
	case err != nil:
		return err
	case call.accept(response, body):
		return nil
	case response.StatusCode < http.StatusMultipleChoices:
		return ErrBadAnswer
	default:
		return apiProblem(response, body)
	}
}

func apiPost(route string, request any) (apiCall, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return apiCall{}, fmt.Errorf("encode the request: %w", err)
	}
	return apiCall{method: http.MethodPost, route: route, body: body}, nil
}

func apiDecode(response *http.Response, body []byte, into any) bool {
	return response.StatusCode == http.StatusOK && json.Unmarshal(body, into) == nil
}
