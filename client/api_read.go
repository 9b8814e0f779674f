package client

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/statusportal/portal/domain/status"
)

// publicRoute gives its view with a 503 during a lock.
const publicRoute = "status"

// Status returns the public view. It needs no token, and a lock is not an error.
func (c *Client) Status(ctx context.Context) (*status.PublicView, error) {
	view, _, err := c.apiView(ctx, apiCall{method: http.MethodGet, route: publicRoute})
	if err != nil {
		return nil, err
	}
	return view.PublicView, nil
}

// Operator returns the operator view. It needs a MAINTAINER.
func (c *Client) Operator(ctx context.Context) (*status.OperatorView, error) {
	view, _, err := c.apiView(ctx, apiCall{method: http.MethodGet, route: "status/operator"})
	return view, err
}

// Now returns the portal's time, up to a second behind, for working out the
// end of a lock on a host whose clock may be wrong. It needs a MAINTAINER.
func (c *Client) Now(ctx context.Context) (time.Time, error) {
	// No cache holds this answer. Its generatedAt can be half a minute old, and its Date cannot.
	view, header, err := c.apiView(ctx, apiCall{method: http.MethodGet, route: "status/operator"})
	if err != nil {
		return time.Time{}, err
	}
	if now, err := http.ParseTime(header.Get("Date")); err == nil && now.After(view.GeneratedAt) {
		return now, nil
	}
	return view.GeneratedAt, nil
}

// apiView makes a call that answers with a view. For the public view, it fills in that part alone.
func (c *Client) apiView(ctx context.Context, call apiCall) (view *status.OperatorView, header http.Header, err error) {
	call.accept = func(response *http.Response, body []byte) bool {
		view, header = new(status.OperatorView), response.Header
		code := response.StatusCode
		return (code == http.StatusOK || code == http.StatusServiceUnavailable && call.route == publicRoute) &&
			json.Unmarshal(body, view) == nil && isStatusView(view.PublicView)
	}
	if err := c.apiDo(ctx, call); err != nil {
		return nil, nil, err
	}
	return view, header, nil
}
