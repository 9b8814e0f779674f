package handlers

import (
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/views"
)

// A callerHandler is a handler for someone whose role has been checked.
type callerHandler func(echo.Context, access.Caller) error

// anyOrigin lets scripts on other sites read a public answer.
func anyOrigin(next echo.HandlerFunc) echo.HandlerFunc {
	everything, exposed := []string{"*"}, []string{"ETag, Retry-After, " + status.StateHeader}
	return func(c echo.Context) error {
		header := c.Response().Header()
		header["Access-Control-Allow-Origin"], header["Access-Control-Expose-Headers"] = everything, exposed
		if c.Request().Method != http.MethodOptions {
			return next(c)
		}
		header["Access-Control-Allow-Headers"] = everything
		header.Set("Access-Control-Allow-Methods", "GET, HEAD")
		header.Set("Access-Control-Max-Age", "86400")
		return c.NoContent(http.StatusNoContent)
	}
}

// rateLimited spends one of the client's public requests.
func (s *server) rateLimited(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		wait, allowed := s.clients.requests.Allow(s.clients.address(c.Request()), time.Now())
		if !allowed && !s.holdsToken(c) {
			return &fault.Error{Code: fault.RateLimited, Message: "Too many requests from this address.", RetryAfter: max(wait, time.Second)}
		}
		return s.fromStranger(c, next)
	}
}

// holdsToken exempts a caller from the public's limits. It may ask the database,
// so it is called only past a limit.
func (s *server) holdsToken(c echo.Context) bool {
	token := bearerToken(c)
	if token == "" {
		return false
	}
	_, err := s.authenticate(c, token)
	return err == nil
}

// authenticate charges a bad token to the client's address.
func (s *server) authenticate(c echo.Context, token string) (access.Actor, error) {
	return s.Auth.AuthenticateFrom(c.Request().Context(), token, s.clients.address(c.Request()).String())
}

// withBearer admits a JWT or an API token with at least this role. It ignores
// the session cookie, so no other site can borrow a browser's.
func (s *server) withBearer(role access.Role, next callerHandler) echo.HandlerFunc {
	return func(c echo.Context) error {
		keepPrivate(c)
		token := bearerToken(c)
		if token == "" {
			return fault.New(fault.Unauthenticated, "Send a JWT or an API token in the header Authorization: Bearer.")
		}
		actor, err := s.authenticate(c, token)
		if err != nil {
			return err
		}
		if err := actor.Require(role); err != nil {
			return err
		}
		return next(c, s.caller(c, actor))
	}
}

// inBrowser is for the forms that anyone may post, from the portal's own pages.
func (s *server) inBrowser(next echo.HandlerFunc) echo.HandlerFunc {
	withForm := func(c echo.Context) error {
		if err := parseForm(c); err != nil {
			return err
		}
		return next(c)
	}
	return s.fromOwnPage(func(c echo.Context) error { return s.fromStranger(c, withForm) })
}

// fromOwnPage refuses posts from other sites.
func (s *server) fromOwnPage(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		keepPrivate(c)
		if err := s.crossOrigin.Check(c.Request()); err != nil {
			return fault.New(fault.Forbidden, "This form was sent from another site, so nothing was changed.")
		}
		return next(c)
	}
}

// signedIn admits an operator with at least this role, and sends anyone else to sign in.
// It reads the form only then, so that strangers cannot fill the memory with theirs.
func (s *server) signedIn(role access.Role, next callerHandler) echo.HandlerFunc {
	return s.fromOwnPage(func(c echo.Context) error {
		actor, err := s.Auth.Resume(c.Request().Context(), s.sessionSecret(c), true)
		if fault.CodeOf(err) == fault.Unauthenticated {
			// A browser that is still sending may miss the answer.
			_, _ = io.Copy(io.Discard, limitedBody(c))
			return s.redirectToSignIn(c)
		}
		if err != nil {
			return err
		}
		if err := actor.Require(role); err != nil {
			return err
		}
		if err := parseForm(c); err != nil {
			return err
		}
		return next(c, s.caller(c, actor))
	})
}

// inBackground is for what an open console page polls. It does not keep the session alive.
func (s *server) inBackground(next func(echo.Context, views.Console) error) echo.HandlerFunc {
	return s.inBrowser(func(c echo.Context) error {
		actor, err := s.Auth.Resume(c.Request().Context(), s.sessionSecret(c), false)
		if err != nil {
			return err
		}
		if err := actor.Require(access.Maintainer); err != nil {
			return err
		}
		return next(c, views.Console{Site: s.Site, Operator: actor})
	})
}

func (s *server) caller(c echo.Context, actor access.Actor) access.Caller {
	return access.Caller{Actor: actor, Address: s.clients.address(c.Request()).String()}
}

func keepPrivate(c echo.Context) {
	header := c.Response().Header()
	header.Set("Cache-Control", "no-store")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
}

func bearerToken(c echo.Context) string {
	scheme, token, _ := strings.Cut(c.Request().Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}
