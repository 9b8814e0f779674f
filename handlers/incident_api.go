package handlers

import (
	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/internal/service"
)

// incidentWrite returns the handler of one kind of write to an incident. It answers with the incident.
func (s *server) incidentWrite(code int, decode func(echo.Context) (service.IncidentRequest, error)) echo.HandlerFunc {
	return s.withBearer(access.Maintainer, func(c echo.Context, caller access.Caller) error {
		request, err := decode(c)
		if err != nil {
			return err
		}
		answer, err := s.Service.WriteIncidentOnce(c.Request().Context(), caller, request, idempotencyKey(c))
		if err != nil {
			return err
		}
		return s.sendAnswer(c, code, answer)
	})
}

func (s *server) decodeOpenIncident(c echo.Context) (service.IncidentRequest, error) {
	request := &service.OpenIncident{}
	return request, s.decodeJSON(c, request)
}

func (s *server) decodeUpdateIncident(c echo.Context) (service.IncidentRequest, error) {
	request := &service.UpdateIncident{ID: c.Param("id")}
	return request, s.decodeJSON(c, &request.IncidentUpdate)
}

func (s *server) decodePostmortem(c echo.Context) (service.IncidentRequest, error) {
	var body struct {
		Message string  `json:"message"`
		At      *string `json:"at"`
		Notify  *bool   `json:"notify"`
	}
	err := s.decodeJSON(c, &body)
	update := service.IncidentUpdate{Status: string(incident.Postmortem), Message: body.Message, At: body.At, Notify: body.Notify}
	return service.UpdateIncident{ID: c.Param("id"), IncidentUpdate: update}, err
}

func (s *server) decodeCorrectIncident(c echo.Context) (service.IncidentRequest, error) {
	request := &service.CorrectIncident{ID: c.Param("id")}
	return request, s.decodeJSON(c, &request.IncidentCorrection)
}

func (s *server) decodeCorrectUpdate(c echo.Context) (service.IncidentRequest, error) {
	request := &service.CorrectUpdate{ID: c.Param("id"), UpdateID: c.Param("update")}
	return request, s.decodeJSON(c, &request.UpdateCorrection)
}
