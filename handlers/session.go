package handlers

import (
	"net/http"

	"github.com/gorilla/sessions"
	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/internal/auth"
	"github.com/statusportal/portal/views"
)

const (
	cookieName = "portal_session"
	// secretKey holds the session's random secret. All else about it is in the database.
	secretKey = "secret"
)

func newCookieStore(site *views.Site, key []byte) *sessions.CookieStore {
	store := sessions.NewCookieStore(key)
	store.Options = &sessions.Options{
		Path:     site.Path("/console"),
		HttpOnly: true,
		Secure:   site.Base.Scheme == "https",
		SameSite: http.SameSiteLaxMode,
	}
	store.MaxAge(int(auth.SessionLifetime.Seconds()))
	return store
}

func (s *server) session(c echo.Context) *sessions.Session {
	// A cookie that does not decode gives an empty session: its holder is signed out.
	session, _ := s.cookies.Get(c.Request(), cookieName)
	return session
}

func (s *server) sessionSecret(c echo.Context) string {
	secret, _ := s.session(c).Values[secretKey].(string)
	return secret
}

// startSession replaces whatever the cookie held.
func (s *server) startSession(c echo.Context, secret string) error {
	session := s.session(c)
	session.Values = map[any]any{secretKey: secret}
	return session.Save(c.Request(), c.Response())
}

func (s *server) endSession(c echo.Context) error {
	session := s.session(c)
	session.Values, session.Options.MaxAge = map[any]any{}, -1
	return session.Save(c.Request(), c.Response())
}

// redirectDone goes to a tab, which confirms what was done.
func (s *server) redirectDone(c echo.Context, tab views.Tab, done string) error {
	session := s.session(c)
	session.AddFlash(done)
	if err := session.Save(c.Request(), c.Response()); err != nil {
		return err
	}
	s.stampState(c.Response().Header())
	return c.Redirect(http.StatusSeeOther, s.Site.Path(string(tab)))
}

// takeDone returns what redirectDone left, once.
func (s *server) takeDone(c echo.Context) string {
	session := s.session(c)
	flashes := session.Flashes()
	if len(flashes) == 0 {
		return ""
	}
	if err := session.Save(c.Request(), c.Response()); err != nil {
		s.Logger.Error("cannot save the session cookie", "error", err)
	}
	done, _ := flashes[len(flashes)-1].(string)
	return done
}
