package handlers

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/internal/auth"
	"github.com/statusportal/portal/internal/service"
)

func (s *server) login(c echo.Context) error { return s.fromStranger(c, s.issueJWT) }

func (s *server) issueJWT(c echo.Context) error {
	keepPrivate(c)
	var body struct {
		Email    string `json:"email"`
		Password string `json:"password"`
		Code     string `json:"code"`
	}
	if err := s.decodeJSON(c, &body); err != nil {
		return err
	}
	token, expiresAt, err := s.Auth.IssueJWT(c.Request().Context(), auth.Attempt{
		Email: body.Email, Password: body.Password, Code: body.Code, Address: s.clients.address(c.Request()).String(),
	})
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, struct {
		AccessToken string    `json:"accessToken"`
		ExpiresAt   time.Time `json:"expiresAt"`
	}{token, expiresAt.UTC()})
}

func (s *server) operatorStatus(c echo.Context, _ access.Caller) error {
	current, err := s.snapshot()
	if err != nil {
		return err
	}
	body, err := s.Service.EncodeOperatorView(s.Service.OperatorView(current.Situation))
	if err != nil {
		return err
	}
	return c.JSONBlob(http.StatusOK, append(body, '\n'))
}

// write returns the handler of one kind of request. It answers with the operator view.
func write[R service.Request](s *server) echo.HandlerFunc {
	return s.withBearer(access.Admin, func(c echo.Context, caller access.Caller) error {
		var request R
		if err := s.decodeJSON(c, &request); err != nil {
			return err
		}
		answer, err := s.Service.SubmitOnce(c.Request().Context(), caller, request, idempotencyKey(c))
		if err != nil {
			return err
		}
		return s.sendAnswer(c, http.StatusOK, answer)
	})
}

func idempotencyKey(c echo.Context) string { return c.Request().Header.Get("Idempotency-Key") }

// sendAnswer answers a write, with the state that it led to.
func (s *server) sendAnswer(c echo.Context, code int, answer service.Answer) error {
	header := c.Response().Header()
	s.stampState(header)
	if answer.Replayed {
		header.Set("Idempotent-Replayed", "true")
	}
	return c.JSONBlob(code, append(answer.JSON, '\n'))
}
