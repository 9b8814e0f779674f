package client

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/statusportal/portal/domain/status"
)

// feedTimeout bounds a poll, and a socket's way to its first status.
const feedTimeout = 10 * time.Second

// A feed gets the status from a portal, by poll or by socket.
type feed struct {
	statusURL, socketURL string
	header               http.Header
	httpClient           *http.Client
	dialer               *websocket.Dialer
	heartbeat            time.Duration
}

func newFeed(baseURL string, settings watchSettings) (*feed, error) {
	base, err := parseBaseURL(baseURL)
	if err != nil {
		return nil, err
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
	body, err := readAnswer(response.Body)
	if err != nil {
		return nil, fmt.Errorf("poll %s: %w", f.statusURL, err)
	}

	// Under a lock on everything, the view comes with a 503.
	mayHaveView := response.StatusCode == http.StatusOK || response.StatusCode == http.StatusServiceUnavailable
	var view *status.PublicView
	if !mayHaveView || json.Unmarshal(body, &view) != nil || !isStatusView(view) {
		return nil, fmt.Errorf("%s answers %s without a status", f.statusURL, response.Status)
	}
	return view, nil
}
