package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/statusportal/portal/domain/status"
)

const (
	// feedTimeout bounds a poll, and a socket's way to its first status.
	feedTimeout = 10 * time.Second
	// maxStatusBytes leaves room for the most windows with the longest reasons.
	maxStatusBytes = 32 << 20
)

// A feed gets the status from a portal, by poll or by socket.
type feed struct {
	statusURL, socketURL string
	header               http.Header
	httpClient           *http.Client
	dialer               *websocket.Dialer
	heartbeat            time.Duration
}

func newFeed(baseURL string, settings watchSettings) (*feed, error) {
	base, err := url.Parse(baseURL)
	if err != nil || (base.Scheme != "http" && base.Scheme != "https") || base.Host == "" || base.User != nil {
		// The URL stays out of the message, as it may hold a password.
		return nil, errors.New("the base URL must be like https://status.example.com, with no user info")
	}
	socket := base.JoinPath("ws", "status")
	socket.Scheme = strings.Replace(base.Scheme, "http", "ws", 1)

	header := http.Header{"Accept": {"application/json"}, "Cache-Control": {"no-cache"}}
	if settings.token != "" {
		header.Set("Authorization", "Bearer "+settings.token)
	}
	return &feed{
		statusURL:  base.JoinPath("status").String(),
		socketURL:  socket.String(),
		header:     header,
		httpClient: settings.httpClient,
		dialer:     dialerLike(settings.httpClient),
		heartbeat:  settings.heartbeat,
	}, nil
}

// fetch polls once.
func (f *feed) fetch(ctx context.Context) (*status.PublicView, error) {
	ctx, cancel := context.WithTimeout(ctx, feedTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, f.statusURL, nil)
	if err != nil {
		return nil, err
	}
	request.Header = f.header.Clone()
	response, err := f.httpClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxStatusBytes))
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", f.statusURL, err)
	}

	// Under a lock on everything, the view comes with a 503.
	mayHaveView := response.StatusCode == http.StatusOK || response.StatusCode == http.StatusServiceUnavailable
	var view *status.PublicView
	if !mayHaveView || json.Unmarshal(body, &view) != nil || !isStatusView(view) {
		return nil, fmt.Errorf("%s answers %s without a status", f.statusURL, response.Status)
	}
	return view, nil
}

// isStatusView tells a status from other JSON, such as a proxy's error, which would read as "nothing is locked".
func isStatusView(view *status.PublicView) bool {
	return view != nil && view.State != "" && view.PausedScopes != nil && view.Capabilities != nil
}
