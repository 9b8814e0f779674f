package handlers

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/internal/auth"
	"github.com/statusportal/portal/views"
)

func (s *server) invite(c echo.Context, caller access.Caller) error {
	typed := c.Request().PostForm
	email := strings.TrimSpace(typed.Get("email"))
	secret, err := s.Auth.Invite(c.Request().Context(), caller, email, access.Role(typed.Get("role")))
	if err != nil {
		return s.renderOperators(c, caller, err)
	}
	return s.render(c, http.StatusOK, views.InvitedPage(s.console(c, caller), s.enrolmentLink(email, secret)))
}

func (s *server) revokeInvitation(c echo.Context, caller access.Caller) error {
	if err := s.Auth.RevokeInvitation(c.Request().Context(), caller, c.Request().PostForm.Get("id")); err != nil {
		return s.renderOperators(c, caller, err)
	}
	return s.redirectDone(c, views.OperatorsTab, "The link is revoked.")
}

func (s *server) enrolmentLink(email, secret string) views.EnrolmentLink {
	return views.EnrolmentLink{Email: email, URL: s.Site.URL(enrolRoute + secret), Lifetime: auth.InvitationLifetime}
}
