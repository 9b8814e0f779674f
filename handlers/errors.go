package handlers

import (
	"errors"
	"math"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/views"
)

// A problem is an error in the form of RFC 7807.
type problem struct {
	Type      string     `json:"type"`
	Title     string     `json:"title"`
	Status    int        `json:"status"`
	Detail    string     `json:"detail"`
	ErrorCode fault.Code `json:"errorCode"`
	Field     string     `json:"field,omitempty"`
}

// handleError is the one place where an error becomes an answer.
func (s *server) handleError(err error, c echo.Context) {
	if c.Response().Committed {
		return
	}
	code, refusal := s.prepareRefusal(c, err)

	header := c.Response().Header()
	header.Set("Cache-Control", "no-store")
	if wantsPage(c) {
		_ = s.render(c, code, views.ErrorPage(s.Site, http.StatusText(code), refusal.Error()))
		return
	}
	if refusal.Code == fault.Unauthenticated {
		header.Set("WWW-Authenticate", "Bearer")
	}
	header.Set("Content-Type", "application/problem+json")
	_ = sendJSON(c, code, problem{
		Type: "about:blank", Title: http.StatusText(code), Status: code,
		Detail: refusal.Error(), ErrorCode: refusal.Code, Field: refusal.Field,
	})
}

// prepareRefusal returns the status code and the words for an error, and sets Retry-After if waiting helps.
func (s *server) prepareRefusal(c echo.Context, err error) (code int, refusal *fault.Error) {
	refusal = s.explain(c, err)
	if refusal.RetryAfter > 0 {
		c.Response().Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(refusal.RetryAfter.Seconds()))))
	}
	return httpStatus(refusal.Code), refusal
}

// explain returns what the caller may be told of an error, and logs the rest.
func (s *server) explain(c echo.Context, err error) *fault.Error {
	if coded, ok := errors.AsType[*fault.Error](err); ok {
		if coded.Cause != nil && c.Request().Context().Err() == nil {
			s.Logger.Warn("a request failed", "route", c.Path(), "error", err)
		}
		return coded
	}
	switch {
	case errors.Is(err, echo.ErrNotFound):
		return fault.New(fault.NotFound, "There is nothing at this address.")
	case errors.Is(err, echo.ErrMethodNotAllowed):
		return fault.New(fault.NotAllowed, "This address takes only %s.", c.Response().Header().Get("Allow"))
	}
	if c.Request().Context().Err() == nil {
		s.Logger.Error("a request failed unexpectedly", "route", c.Path(), "error", err)
	}
	return fault.New(fault.Internal, "Something went wrong in the portal. Its log has the cause.")
}

func httpStatus(code fault.Code) int {
	switch code {
	case fault.Malformed:
		return http.StatusBadRequest
	case fault.Invalid, fault.KeyReused:
		return http.StatusUnprocessableEntity
	case fault.Unauthenticated:
		return http.StatusUnauthorized
	case fault.Forbidden:
		return http.StatusForbidden
	case fault.NotFound:
		return http.StatusNotFound
	case fault.NotAllowed:
		return http.StatusMethodNotAllowed
	case fault.Conflict:
		return http.StatusConflict
	case fault.TooLarge:
		return http.StatusRequestEntityTooLarge
	case fault.RateLimited:
		return http.StatusTooManyRequests
	case fault.Unavailable:
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}

// wantsPage reports whether a person, and not a program, will read the answer.
func wantsPage(c echo.Context) bool {
	request := c.Request()
	return strings.HasPrefix(request.URL.Path, "/console") ||
		(!strings.HasPrefix(request.URL.Path, apiPrefix) && strings.HasPrefix(request.Header.Get("Accept"), "text/html"))
}
