package handlers

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/websocket"
	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
)

func newUpgrader() *websocket.Upgrader {
	return &websocket.Upgrader{
		HandshakeTimeout: 10 * time.Second,
		// The socket carries public data and never reads the session, so any site may open it.
		CheckOrigin: func(*http.Request) bool { return true },
		// The refusal is left to the handler, which words it as any other.
		Error: func(http.ResponseWriter, *http.Request, int, error) {},
	}
}

func (s *server) socket(c echo.Context) error {
	current, err := s.snapshot()
	if err != nil {
		return err
	}
	release, err := s.admitSocket(c)
	if err != nil {
		return err
	}
	upgrader := *s.upgrader
	upgrader.EnableCompression = canInflate(c.Request())
	err = s.Hub.Accept(upgrader, c.Response(), c.Request(), http.Header{status.StateHeader: current.StateHeader}, release)
	if err == nil {
		return nil
	}
	release()
	if errors.As(err, new(websocket.HandshakeError)) {
		return fault.New(fault.Malformed, "This address takes only WebSocket connections. A proxy in front must pass the upgrade on.")
	}
	// The connection broke after it was taken over, so no answer can be sent.
	return nil
}

// canInflate reports whether a client that offers compression can read gorilla's.
func canInflate(request *http.Request) bool {
	// Apple's network library, which is under Safari and every browser on iOS, is
	// known to fail on a compressed message in several frames. Chromium also says AppleWebKit.
	agent := request.UserAgent()
	isApple := strings.Contains(agent, "CFNetwork/") || (strings.Contains(agent, "AppleWebKit/") && !strings.Contains(agent, "Chrome/"))
	// gorilla would accept an offer that asks for a smaller window, and not heed it.
	offers := strings.Join(request.Header.Values("Sec-Websocket-Extensions"), ",")
	return !isApple && !strings.Contains(offers, "server_max_window_bits")
}

// admitSocket counts a socket against its client until release is called.
func (s *server) admitSocket(c echo.Context) (release func(), err error) {
	if release, ok := s.Sockets.Acquire(s.clients.address(c.Request()), s.Config.RateLimit.Sockets); ok {
		return release, nil
	}
	if s.holdsToken(c) {
		return func() {}, nil
	}
	return nil, &fault.Error{
		Code: fault.RateLimited, Message: "Too many sockets from this address. Poll /status instead.", RetryAfter: 30 * time.Second,
	}
}
