package client

import (
	"context"
	"net/http"
	"time"

	"github.com/statusportal/portal/domain/status"
)

// Status returns the public view. It needs no token, and a lock is not an error.
func (c *Client) Status(ctx context.Context) (*status.PublicView, error) {
	view, err := c.apiDo(ctx, apiCall{method: http.MethodGet, route: "status", isPublic: true})
	if err != nil {
		return nil, err
	}
	return view.PublicView, nil
}

// Operator returns the operator view. It needs a MAINTAINER.
func (c *Client) Operator(ctx context.Context) (*status.OperatorView, error) {
	return c.apiDo(ctx, apiCall{method: http.MethodGet, route: "status/operator"})
}

// Now returns the portal's time, up to a second behind, for working out the
// end of a lock on a host whose clock may be wrong. It needs a MAINTAINER.
func (c *Client) Now(ctx context.Context) (time.Time, error) {
	// No cache holds this answer. Its generatedAt can be half a minute old, and its Date cannot.
	var date string
	view, err := c.apiDo(ctx, apiCall{method: http.MethodGet, route: "status/operator", date: &date})
	if err != nil {
		return time.Time{}, err
	}
	if now, err := http.ParseTime(date); err == nil && now.After(view.GeneratedAt) {
		return now, nil
	}
	return view.GeneratedAt, nil
}
