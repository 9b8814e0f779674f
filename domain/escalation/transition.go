package escalation

import "github.com/statusportal/portal/domain/sigobserve"

// A Transition is a change of level. Its Since is the exact time of the change,
// even if the engine came to it later.
type Transition struct {
	Standing
	Previous sigobserve.Level
	// Adopted reports that the change was decided elsewhere: see [Engine.Adopt].
	Adopted bool
}

// Event returns the escalation event that tells of t.
func (t Transition) Event() sigobserve.Event {
	return sigobserve.Event{
		Op:        sigobserve.OpEscalation,
		Principal: t.Principal,
		Role:      sigobserve.RoleUnknown,
		Outcome:   sigobserve.OutcomeOK,
		Level:     t.Level,
		Previous:  t.Previous,
		Reason:    t.Reason,
	}
}

// unlockAndAnnounce releases the lock and tells the listeners of the pending
// transitions. If another call is doing that, they are left to it, which keeps
// them in order and lets a listener call the engine.
func (e *Engine) unlockAndAnnounce() {
	defer e.mu.Unlock()
	for !e.announcing && len(e.pending) > 0 {
		e.announceLocked()
	}
}

// announceLocked lets go of the lock while the listeners run. It takes it back
// even if one panics, so that a caller who recovers still has a working engine.
func (e *Engine) announceLocked() {
	batch := e.pending
	e.pending, e.announcing = nil, true
	e.mu.Unlock()
	defer func() {
		e.mu.Lock()
		e.announcing = false
	}()
	for _, t := range batch {
		for _, listener := range e.listeners {
			listener(t)
		}
	}
}
