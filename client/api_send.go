package client

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/statusportal/portal/domain/status"
)

const apiAttemptTimeout = 15 * time.Second

// An apiCall is a request that can be sent more than once.
type apiCall struct {
	method, route string
	body          []byte
	// key is the Idempotency-Key of a write, and empty for a read.
	key string
	// isPublic marks the public view, which comes with a 503 during a lock.
	isPublic bool
	// date, if not nil, gets the answer's Date header.
	date *string
}

// apiSend makes one attempt. For the public view, it fills in that part alone.
func (c *Client) apiSend(ctx context.Context, call apiCall) (*status.OperatorView, error) {
	ctx, cancel := context.WithTimeout(ctx, apiAttemptTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, call.method, c.base.JoinPath(call.route).String(), bytes.NewReader(call.body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("Cache-Control", "no-cache")
	if *c.token != "" {
		request.Header.Set("Authorization", "Bearer "+*c.token)
	}
	if call.key != "" {
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Idempotency-Key", call.key)
	}

	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if call.date != nil {
		*call.date = response.Header.Get("Date")
	}
	body, err := readAnswer(response.Body)
	if err != nil {
		return nil, err
	}
	return apiInterpret(call, response, body)
}

func apiInterpret(call apiCall, response *http.Response, body []byte) (*status.OperatorView, error) {
	var view status.OperatorView
	isView := json.Unmarshal(body, &view) == nil && isStatusView(view.PublicView)
	switch code := response.StatusCode; {
	case isView && (code == http.StatusOK || code == http.StatusServiceUnavailable && call.isPublic):
		return &view, nil
	case code < http.StatusMultipleChoices:
		return nil, ErrBadAnswer
	default:
		return nil, apiProblem(response, body)
	}
}
