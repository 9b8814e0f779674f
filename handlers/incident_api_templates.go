package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/internal/service"
)

func (s *server) listTemplatesJSON(c echo.Context, _ access.Caller) error {
	templates, err := s.Service.Templates(c.Request().Context())
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, struct {
		Templates []incident.Template `json:"templates"`
	}{append([]incident.Template{}, templates...)})
}

// templateWrite returns the handler of one kind of write to the templates. It answers with the template.
func templateWrite[R service.TemplateRequest](s *server) echo.HandlerFunc {
	return s.withBearer(access.Maintainer, func(c echo.Context, caller access.Caller) error {
		var request R
		if err := s.decodeJSON(c, &request); err != nil {
			return err
		}
		answer, err := s.Service.WriteTemplate(c.Request().Context(), caller, request, idempotencyKey(c))
		if err != nil {
			return err
		}
		return s.sendAnswer(c, http.StatusOK, answer)
	})
}
