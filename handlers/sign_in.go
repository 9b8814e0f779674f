package handlers

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/auth"
	"github.com/statusportal/portal/views"
)

const (
	signInRoute = "/console/sign-in"
	// unsentParameter marks the way to the sign-in from a form that was posted too late.
	unsentParameter = "unsent"
)

func (s *server) signInForm(c echo.Context) error {
	form := views.Form{Values: url.Values{"next": {c.QueryParam("next")}}}
	if c.QueryParams().Has(unsentParameter) {
		form.Problem = fault.New(fault.Unauthenticated, "Your session had ended, so nothing was changed. Sign in and try again.")
	}
	return s.render(c, http.StatusOK, views.SignInPage(s.Site, form))
}

func (s *server) signIn(c echo.Context) error {
	ctx, typed := c.Request().Context(), c.Request().PostForm
	secret, err := s.Auth.StartSession(ctx, auth.Attempt{
		Email: typed.Get("email"), Password: typed.Get("password"), Code: typed.Get("code"),
		Address: s.clients.address(c.Request()).String(),
	})
	if err != nil {
		code, form := s.postedForm(c, err)
		return s.render(c, code, views.SignInPage(s.Site, form))
	}
	if err := s.startSession(c, secret); err != nil {
		return err
	}
	actor, err := s.Auth.Resume(ctx, secret, false)
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, s.Site.Path(landing(actor, typed.Get("next"))))
}

// landing returns where an operator goes after signing in, which is never out of the console.
func landing(actor access.Actor, next string) string {
	switch {
	case !actor.Role.Covers(access.Maintainer):
		return string(views.AccountTab)
	case strings.HasPrefix(next, "/console/") && !strings.ContainsAny(next, `.\%`):
		return next
	default:
		return string(views.OverviewTab)
	}
}

func (s *server) signOut(c echo.Context) error {
	if err := s.Auth.SignOut(c.Request().Context(), s.sessionSecret(c), s.clients.address(c.Request()).String()); err != nil {
		return err
	}
	if err := s.endSession(c); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, s.Site.Path(signInRoute))
}

func (s *server) redirectToSignIn(c echo.Context) error {
	target := s.Site.Path(signInRoute)
	if request := c.Request(); request.Method == http.MethodPost {
		target += "?" + unsentParameter
	} else if request.URL.Path != string(views.OverviewTab) {
		target += "?" + url.Values{"next": {request.URL.RequestURI()}}.Encode()
	}
	return c.Redirect(http.StatusSeeOther, target)
}
