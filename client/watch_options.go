package client

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/statusportal/portal/domain/status"
)

const (
	defaultStartTimeout = 10 * time.Second
	defaultHeartbeat    = 5 * time.Second
)

// An Option configures [Watch].
type Option func(*watchSettings)

type watchSettings struct {
	token        string
	httpClient   *http.Client
	logger       *slog.Logger
	startTimeout time.Duration
	heartbeat    time.Duration
	fallback     Fallback
	routes       status.Routes
	isAdmin      func(*http.Request) bool
	scopeOf      func(*http.Request) string
}

// WithToken sends an API token of any role, which lifts the portal's limits
// per address. The status is public, so watching works without one.
func WithToken(token string) Option {
	return func(s *watchSettings) { s.token = token }
}

// WithHTTPClient polls with this client. If its transport is an
// [http.Transport], the socket uses the same TLS settings, proxy and dialer.
func WithHTTPClient(client *http.Client) Option {
	return func(s *watchSettings) { s.httpClient = client }
}

// WithLogger reports lost contact and unknown scopes to logger, in place of [slog.Default].
func WithLogger(logger *slog.Logger) Option {
	return func(s *watchSettings) { s.logger = logger }
}

// WithStartTimeout sets how long [Watch] waits for a first status. The default is 10 seconds.
func WithStartTimeout(timeout time.Duration) Option {
	return func(s *watchSettings) { s.startTimeout = timeout }
}

// WithHeartbeat sets how often the watcher pings the portal, or polls it while
// it has no socket. A socket that is silent for two heartbeats is dead. The
// default is 5 seconds.
func WithHeartbeat(interval time.Duration) Option {
	return func(s *watchSettings) { s.heartbeat = interval }
}

// WithFallback makes [Watch] succeed when the start timeout passes without a
// status. The fallback applies until the first status comes, and never again.
func WithFallback(fallback Fallback) Option {
	return func(s *watchSettings) { s.fallback = fallback }
}

// WithAdmin lets a request through any lock if isAdmin says that its caller is
// an ADMIN. It is asked only about writes that would be refused, so it may be slow.
func WithAdmin(isAdmin func(*http.Request) bool) Option {
	return func(s *watchSettings) { s.isAdmin = isAdmin }
}

// WithScopePaths adds paths to a scope, beside the one named after it. A path
// is a prefix from the root on segment bounds, with * for any one segment.
// [Watch] refuses a router's syntax, such as {id}, and the scope "all".
func WithScopePaths(scope string, paths ...string) Option {
	return func(s *watchSettings) {
		id := status.NormalizeID(scope)
		s.routes.Scopes[id] = append(s.routes.Scopes[id], paths...)
	}
}

// WithExemptPaths adds paths that no lock stops, written as for [WithScopePaths].
func WithExemptPaths(paths ...string) Option {
	return func(s *watchSettings) { s.routes.Exempt = append(s.routes.Exempt, paths...) }
}

// WithRequestScope has [Watcher.Middleware] ask scopeOf for each request's
// explicit scope, which is empty for none. It adds to the scopes of the path.
func WithRequestScope(scopeOf func(*http.Request) string) Option {
	return func(s *watchSettings) { s.scopeOf = scopeOf }
}

func newWatchSettings(options []Option) (watchSettings, error) {
	s := watchSettings{
		startTimeout: defaultStartTimeout,
		heartbeat:    defaultHeartbeat,
		routes:       status.Routes{Scopes: map[string][]string{}},
	}
	for _, option := range options {
		option(&s)
	}
	if s.httpClient == nil {
		s.httpClient = http.DefaultClient
	}
	if s.logger == nil {
		s.logger = slog.Default()
	}
	return s, s.validate()
}

func (s watchSettings) validate() error {
	switch {
	case s.startTimeout <= 0:
		return errors.New("the start timeout must be positive")
	case s.heartbeat <= 0:
		return errors.New("the heartbeat must be positive")
	case s.fallback < noFallback || s.fallback > AllowWrites:
		return errors.New("the fallback must be RefuseWrites or AllowWrites")
	}
	for scope, paths := range s.routes.Scopes {
		switch scope {
		case "":
			return fmt.Errorf("%w: the paths %q name none", ErrUnknownScope, paths)
		case status.AllScope:
			return fmt.Errorf("the scope %q covers every path, and takes none: give %q to another scope", scope, paths)
		}
		if err := checkPaths(paths); err != nil {
			return err
		}
	}
	return checkPaths(s.routes.Exempt)
}

func checkPaths(paths []string) error {
	for _, path := range paths {
		if err := status.CheckPathPattern(path); err != nil {
			return fmt.Errorf("the path %q %w", path, err)
		}
	}
	return nil
}
