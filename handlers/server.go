// Package handlers serves the portal over HTTP. A handler parses, calls a
// service and renders; Echo's types go no further than this package.
package handlers

import (
	"log/slog"
	"net/http"
	"strings"

	"github.com/gorilla/sessions"
	"github.com/gorilla/websocket"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/internal/archive"
	"github.com/statusportal/portal/internal/auth"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/fleet"
	"github.com/statusportal/portal/internal/hub"
	"github.com/statusportal/portal/internal/notify"
	"github.com/statusportal/portal/internal/probe"
	"github.com/statusportal/portal/internal/ratelimit"
	"github.com/statusportal/portal/internal/replica"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/snapshot"
	"github.com/statusportal/portal/views"
)

// Options are what the handlers work with. All are required.
type Options struct {
	Config *config.Config
	// ConfigRefusal returns why the last reload failed; nil if it did not.
	ConfigRefusal func() *string
	Site          *views.Site
	Service       *service.Service
	Auth          *auth.Service
	Snapshots     *snapshot.Publisher
	Hub           *hub.Hub
	Probes        *probe.Runner
	Replica       *replica.Replica
	Fleet         *fleet.Fleet
	Notifier      *notify.Notifier
	Archive       *archive.Archive
	// Sockets outlives the handler, which a reload replaces.
	Sockets *ratelimit.Sockets
	Metrics http.Handler
	// Redactor returns the current one, for the rare error that repeats what was sent.
	Redactor func() *redact.Redactor
	// CookieKey signs the session cookie.
	CookieKey []byte
	// Stopping is closed when the portal begins to shut down.
	Stopping <-chan struct{}
	Logger   *slog.Logger
}

type server struct {
	Options

	clients     *clients
	cookies     *sessions.CookieStore
	crossOrigin *http.CrossOriginProtection
	upgrader    *websocket.Upgrader
}

// New returns the portal's HTTP handler.
func New(options Options) (http.Handler, error) {
	s := &server{
		Options:     options,
		clients:     newClients(options.Config, options.Logger),
		cookies:     newCookieStore(options.Site, options.CookieKey),
		crossOrigin: http.NewCrossOriginProtection(),
		upgrader:    newUpgrader(),
	}
	// A proxy may rewrite Host, and the browser's Origin is still the portal's own.
	if err := s.crossOrigin.AddTrustedOrigin(s.Site.Base.Scheme + "://" + s.Site.Base.Host); err != nil {
		return nil, err
	}

	router := echo.New()
	router.HTTPErrorHandler = s.handleError
	// Around each route, as Echo would put the router's middleware together again for every request.
	recovering := middleware.RecoverWithConfig(middleware.RecoverConfig{DisableStackAll: true, LogErrorFunc: s.logPanic})
	for _, route := range s.routes() {
		router.Match(route.methods, route.path, recovering(s.followInConsole(route)))
	}
	return s.front(router), nil
}

// front does what every request needs, whether or not it has a route.
func (s *server) front(router http.Handler) http.Handler {
	noSniff := []string{"nosniff"}
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		header := w.Header()
		header["X-Content-Type-Options"] = noSniff
		s.stampState(header)
		if route := s.routeOf(request.URL.Path); route != request.URL.Path {
			request.URL.Path, request.URL.RawPath = route, ""
		}
		router.ServeHTTP(w, request)
	})
}

// routeOf drops the base URL's sub-path and a trailing slash. The routes also
// answer without the sub-path, for health checks that bypass the proxy.
func (s *server) routeOf(path string) string {
	if rest, ok := strings.CutPrefix(path, s.Site.Base.Path); ok && (rest == "" || rest[0] == '/') {
		path = rest
	}
	if path = strings.TrimSuffix(path, "/"); path == "" {
		return "/"
	}
	return path
}

func (s *server) logPanic(c echo.Context, err error, stack []byte) error {
	s.Logger.Error("a handler panicked", "route", c.Path(), "error", err, "stack", string(stack))
	return err
}
