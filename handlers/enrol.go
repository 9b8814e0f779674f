package handlers

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/auth"
	"github.com/statusportal/portal/views"
)

// enrolRoute is followed by a link's secret, so log the route and never the path.
const enrolRoute = "/console/enrol/"

func (s *server) enrolForm(c echo.Context) error { return s.renderEnrolment(c, nil) }

func (s *server) enrol(c echo.Context) error {
	typed := c.Request().PostForm
	if err := checkRepeated(typed, "password"); err != nil {
		return s.renderEnrolment(c, err)
	}
	enrolled, err := s.Auth.Enrol(c.Request().Context(), c.Param("secret"), auth.Attempt{
		Email: typed.Get("email"), Password: typed.Get("password"), Code: typed.Get("code"),
		Address: s.clients.address(c.Request()).String(),
	})
	if err != nil {
		return s.renderEnrolment(c, err)
	}
	if err := s.startSession(c, enrolled.SessionSecret); err != nil {
		return err
	}
	return s.render(c, http.StatusOK, views.EnrolledPage(s.Site, enrolled.RecoveryCodes, landing(enrolled.Actor, "")))
}

func (s *server) renderEnrolment(c echo.Context, refusal error) error {
	link, err := s.Auth.Enrolment(c.Request().Context(), c.Param("secret"))
	if fault.CodeOf(err) == fault.NotFound {
		return s.render(c, http.StatusNotFound, views.DeadLinkPage(s.Site))
	}
	if err != nil {
		return err
	}
	enrolment := views.Enrolment{
		Email: link.Email, Role: link.Role, KeyURI: link.Key.URI, Key: link.Key.Secret, MinPasswordLength: auth.MinPasswordLength,
	}
	code, form := s.postedForm(c, refusal)
	return s.render(c, code, views.EnrolPage(s.Site, enrolment, form))
}

// checkRepeated catches a slip in a new password, which no email could put right later.
func checkRepeated(typed url.Values, password string) error {
	if again := password + "Again"; typed.Get(again) != typed.Get(password) {
		return fault.Field(again, "must be the same")
	}
	return nil
}
