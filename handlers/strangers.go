package handlers

import (
	"time"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/ratelimit"
)

// fromStranger runs a handler that reads a body before it knows who sent it.
func (s *server) fromStranger(c echo.Context, next echo.HandlerFunc) error {
	request := c.Request()
	if _, isMetered := request.Body.(*ratelimit.Body); isMetered || request.ContentLength == 0 {
		return next(c)
	}
	body := s.clients.bodies.Meter(request.Body)
	defer body.Release()
	request.Body = body
	if err := next(c); !body.WasRefused() {
		return err
	}
	return &fault.Error{
		Code: fault.RateLimited, Message: "Too many large requests are being read. Send at most 16 KiB, or try again shortly.", RetryAfter: 5 * time.Second,
	}
}
