package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/fault"
)

type health struct {
	Status string `json:"status"`
}

func live(c echo.Context) error { return answerHealth(c, http.StatusOK, "alive") }

// ready is for load balancers, so no dependency counts: the page is needed most when they are down.
func (s *server) ready(c echo.Context) error {
	select {
	case <-s.Stopping:
		return fault.New(fault.Unavailable, "The portal is shutting down.")
	default:
	}
	if _, err := s.snapshot(); err != nil {
		return err
	}
	return answerHealth(c, http.StatusOK, "ready")
}

func answerHealth(c echo.Context, code int, word string) error {
	c.Response().Header().Set("Cache-Control", "no-store")
	return sendJSON(c, code, health{Status: word})
}
