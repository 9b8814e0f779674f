package handlers

import (
	"bytes"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/sigreport"
	"github.com/statusportal/portal/internal/fleet"
)

func (s *server) takeSignatureEvents(c echo.Context, _ access.Caller) error {
	// A batch is large, so its buffer is sized once.
	var body bytes.Buffer
	body.Grow(int(min(max(c.Request().ContentLength, 0), maxBody)) + bytes.MinRead)
	if _, err := body.ReadFrom(limitedBody(c)); err != nil {
		return batchError(err)
	}
	batch, err := sigreport.DecodeBatch(bytes.TrimPrefix(body.Bytes(), []byte("\ufeff")))
	if err != nil {
		return err
	}
	if err := s.Fleet.Take(batch); err != nil {
		return err
	}
	return sendJSON(c, http.StatusAccepted, struct {
		Accepted int `json:"accepted"`
	}{len(batch.Events)})
}

// batchError warns that a batch within [sigreport.MaxBatch] can still be too large.
func batchError(err error) error {
	if err = bodyError(err); fault.CodeOf(err) == fault.TooLarge {
		return fault.New(fault.TooLarge, "A batch must be at most 1 MiB, however few its events. Split it: 3,000 without err fit.")
	}
	return err
}

func (s *server) throttledPrincipals(c echo.Context, _ access.Caller) error {
	principals, err := s.Fleet.Principals(c.QueryParam("source"))
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, principals)
}

func (s *server) sourceVerdicts(c echo.Context, _ access.Caller) error {
	verdicts, err := s.Fleet.Verdicts(c.Param("source"))
	if err != nil {
		return err
	}
	header := c.Response().Header()
	header.Set("Etag", verdicts.ETag)
	if strings.Contains(c.Request().Header.Get("If-None-Match"), strings.TrimPrefix(verdicts.ETag, "W/")) {
		return c.NoContent(http.StatusNotModified)
	}
	header.Set("Content-Type", echo.MIMEApplicationJSON)
	return verdicts.Encode(c.Response(), time.Now())
}

func (s *server) releasePrincipal(c echo.Context, caller access.Caller) error {
	var request fleet.ReleaseRequest
	if err := s.decodeJSON(c, &request); err != nil {
		return err
	}
	answer, err := s.Fleet.Release(c.Request().Context(), caller, request, idempotencyKey(c))
	if err != nil {
		return err
	}
	if answer.Replayed {
		c.Response().Header().Set("Idempotent-Replayed", "true")
	}
	return c.JSONBlob(http.StatusOK, append(answer.JSON, '\n'))
}
