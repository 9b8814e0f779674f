package handlers

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
)

// gateJob tells a worker whether a job may run. A deferral is a 200 too.
func (s *server) gateJob(c echo.Context) error { return s.fromStranger(c, s.answerJob) }

func (s *server) answerJob(c echo.Context) error {
	keepPrivate(c)
	// A ?scope= as /gate takes it would otherwise be ignored, and the job let through.
	if c.Request().URL.RawQuery != "" {
		return fault.New(fault.Malformed, "This address takes no query. The scope goes in the body.")
	}
	// decodeJSON words its errors by the fields' Go names, which status.Job spells otherwise.
	var body struct {
		JobType             string `json:"jobType"`
		Scope               string `json:"scope"`
		IsEssentialRecovery bool   `json:"isEssentialRecovery"`
	}
	if err := s.decodeJSON(c, &body); err != nil {
		return err
	}
	decision, err := s.decideJob(c, status.Job{Type: body.JobType, Scope: body.Scope, EssentialRecovery: body.IsEssentialRecovery})
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, decision)
}

func (s *server) decideJob(c echo.Context, job status.Job) (status.JobDecision, error) {
	current := s.Snapshots.Current()
	if current == nil {
		return s.decideJobWithoutStatus(job)
	}
	c.Response().Header()[status.StateHeader] = current.StateHeader
	return current.Gate.Job(job, time.Now())
}
