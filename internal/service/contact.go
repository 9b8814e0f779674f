package service

import (
	"errors"
	"time"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
)

// contact is how the portal stands with its database.
type contact struct {
	// confirmedAt is the last time at which the stored facts were known to have nothing due.
	confirmedAt time.Time
	// lostAt is when the database stopped answering; zero while it answers.
	lostAt time.Time
	// owesHold reports that for a time nobody could have extended a lock.
	owesHold bool

	checkedAt time.Time
	latency   time.Duration
	failure   redact.Text
}

func (c contact) lost() bool { return !c.lostAt.IsZero() }

func (c contact) diagnostic(target string) status.Diagnostic {
	diagnostic := status.Diagnostic{
		ID:              status.StoreDependency,
		State:           status.Healthy,
		Criticality:     status.Critical,
		LatencyMs:       float64(c.latency.Microseconds()) / 1000,
		CheckedAt:       &c.checkedAt,
		SanitizedTarget: target,
		ConfigKeys:      []status.ConfigKey{},
	}
	if c.lost() {
		diagnostic.State = status.Unavailable
		diagnostic.Error = new(c.failure.String())
		diagnostic.Remediation = "Check that the portal's own database is running and accepts its credentials. " +
			"The portal reconnects by itself."
	}
	return diagnostic
}

// checkReachable refuses at once what would otherwise wait for a database that is away.
func (s *Service) checkReachable() error {
	if situation := s.situation.Load(); situation == nil || situation.Facts.Stale {
		return store.Unavailable(nil)
	}
	return nil
}

// loseContact keeps serving the last facts, marked as stale.
func (s *Service) loseContact(err error) {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	failure := s.options.Redactor(nil).Redact(err.Error())

	s.mu.Lock()
	defer s.mu.Unlock()
	s.contact.checkedAt, s.contact.failure, s.contact.owesHold = s.now(), failure, true
	if !s.contact.lost() {
		s.contact.lostAt = s.contact.checkedAt
		s.options.Logger.Error("the database is unreachable; serving the last known status and holding every lock", "error", err)
		s.publishLocked()
	}
}
