package auth

import "github.com/statusportal/portal/domain/sigobserve"

// A hook is where the checks of credentials are reported, and who may refuse those that fail.
type hook struct {
	observer sigobserve.Observer
	gate     sigobserve.Gate
}

// Attach reports each check of a credential to observer, and lets gate turn further
// failures from a throttled address into refusals. Either may be nil. It may be
// called at any time; until it is, the Service works unobserved.
func (s *Service) Attach(observer sigobserve.Observer, gate sigobserve.Gate) {
	s.hook.Store(&hook{observer: observer, gate: gate})
}
