package service

import (
	"cmp"
	"errors"
	"time"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
)

// keptSamples is how many checks of the database the console charts.
const keptSamples = 60

// contact is how the portal stands with its database.
type contact struct {
	// confirmedAt is the last time at which the stored facts were known to have nothing due.
	confirmedAt time.Time
	// lostAt is when the database stopped answering; zero while it answers.
	lostAt time.Time
	// owesHold reports that for a time nobody could have extended a lock.
	owesHold bool

	// samples run oldest first. They are only appended to, so a slice of them can be shared.
	samples []status.Sample
	// failure is why the database last refused; empty once it has taken a write.
	failure redact.Text
	hint    string
}

func (c *contact) lost() bool { return !c.lostAt.IsZero() }

func (c *contact) confirm(at time.Time) {
	if at.After(c.confirmedAt) {
		c.confirmedAt = at
	}
}

func (c *contact) diagnostic(target string) status.Diagnostic {
	diagnostic := status.Diagnostic{
		ID:              status.StoreDependency,
		State:           status.Healthy,
		Criticality:     status.Critical,
		SanitizedTarget: target,
		ConfigKeys:      []status.ConfigKey{},
		Recent:          c.samples,
	}
	if len(c.samples) > 0 {
		last := c.samples[len(c.samples)-1]
		diagnostic.CheckedAt, diagnostic.LatencyMs = &last.At, float64(last.Latency.Microseconds())/1000
	}
	if !c.failure.IsZero() {
		diagnostic.Error = new(c.failure.String())
		diagnostic.Remediation = c.hint + " This is the portal's own database, which it keeps trying by itself."
	}
	if c.lost() {
		diagnostic.State = status.Unavailable
	}
	return diagnostic
}

// checkReachable refuses a write until the portal has caught up with its database.
func (s *Service) checkReachable() error {
	if situation := s.situation.Load(); situation == nil || situation.Facts.Stale {
		return store.Unavailable(nil)
	}
	return nil
}

func (s *Service) noteCheck(began time.Time, err error) {
	sample := status.Sample{At: began, Latency: s.now().Sub(began), Failed: err != nil}
	s.mu.Lock()
	defer s.mu.Unlock()
	kept := s.contact.samples[max(len(s.contact.samples)-keptSamples+1, 0):]
	s.contact.samples = append(kept, sample) //nolint:gocritic // The oldest sample is dropped on purpose.
}

// loseContact keeps serving the last facts, marked as stale.
func (s *Service) loseContact(err error) {
	s.fail(err, true, "the database is unreachable; holding every lock and refusing writes until it is back")
}

// failToWrite changes nothing that the public sees, unless there has been no contact yet.
func (s *Service) failToWrite(err error) {
	s.fail(err, s.situation.Load() == nil, "the database takes no writes; holding every lock until it does")
}

func (s *Service) fail(err error, isLost bool, message string) {
	cause, hint := s.options.Explain(cmp.Or(errors.Unwrap(err), err))
	failure := s.options.Redactor(nil).Redact(cause)

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.contact.failure.IsZero() || (isLost && !s.contact.lost()) {
		s.options.Logger.Error(message, "database", s.options.StoreTarget, "cause", failure.String())
	}
	if isLost && !s.contact.lost() {
		s.contact.lostAt = s.now()
	}
	s.contact.failure, s.contact.hint, s.contact.owesHold = failure, hint, true
	s.publishLocked()
}
