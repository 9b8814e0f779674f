package auth

import (
	"errors"
	"time"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/sigobserve"
)

// What the signature log says of a failed check. Neither tells which part was wrong.
var (
	errBadSignIn = errors.New("a sign-in was refused")
	errBadToken  = errors.New("a JWT or API token was refused")
)

// A hook is where the checks of credentials are reported, and who may refuse those that fail.
type hook struct {
	observer sigobserve.Observer
	gate     sigobserve.Gate
}

// Attach reports each check of a credential to observer, and lets gate turn further
// failures from a throttled address into [fault.RateLimited] errors. Either may be
// nil. It may be called at any time; until it is, the Service works unobserved.
func (s *Service) Attach(observer sigobserve.Observer, gate sigobserve.Gate) {
	s.hook.Store(&hook{observer: observer, gate: gate})
}

// observe passes an event to whatever is attached by now.
func (s *Service) observe(e sigobserve.Event) {
	if observer := s.hook.Load().observer; observer != nil {
		observer.Observe(e)
	}
}

// A verification is one check of a credential under way. It raises one verify event.
type verification struct {
	timer sigobserve.Timer
	gate  sigobserve.Gate
}

func (s *Service) beginVerification() verification {
	h := s.hook.Load()
	return verification{timer: sigobserve.StartTimer(h.observer), gate: h.gate}
}

// end reports a check that passed, or that broke with err. Neither has a principal:
// an address could hide its guesses among its successes, and an outage is not its fault.
func (v verification) end(err error) {
	v.timer.Stop(&sigobserve.Event{Op: sigobserve.OpVerify, Err: err})
}

// fail charges a wrong credential to the address that sent it, if that is known. It
// returns refusal, or what replaces that for a throttled address. The gate is asked
// only here, after the verdict, so that it can never keep a right credential out.
func (v verification) fail(address string, cause, refusal error) error {
	event := sigobserve.Event{Op: sigobserve.OpVerify, Outcome: sigobserve.OutcomeInvalid, Err: cause}
	if address != "" {
		event.Principal = sigobserve.Principal([]byte(networkOf(address)))
	}
	if v.gate != nil && event.Principal != "" {
		throttled, refused := errors.AsType[*sigobserve.ThrottledError](v.gate.Allow(event.Principal))
		event.Metered = !refused
		if refused {
			event.Outcome, event.Err = sigobserve.OutcomeThrottled, throttled
			refusal = &fault.Error{
				Code:       fault.RateLimited,
				Message:    "That is wrong, like too many others from this address. The right credentials still work.",
				RetryAfter: max(throttled.RetryAfter, time.Second),
				Cause:      throttled,
			}
		}
	}
	v.timer.Stop(&event)
	return refusal
}
