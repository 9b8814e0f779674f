package status

import "github.com/statusportal/portal/domain/access"

// A Repeat is a change's effect on a lock that was already there.
type Repeat struct {
	// SetBy is who first set the lock.
	SetBy access.Actor
	// Outlasts reports that the lock lasts longer than was asked, because someone else wants it to.
	Outlasts bool
}

// FindRepeat returns what an actor's change did to an existing lock; nil if it touched none.
func FindRepeat(before, after Facts, actorID string) *Repeat {
	repeat := func(setBy access.Actor, term Term) *Repeat {
		return &Repeat{SetBy: setBy, Outlasts: endsBefore(term[actorID], term.End())}
	}
	for _, pause := range after.Pauses {
		old := lookUp(before.Pauses, func(p Pause) bool { return p.Scope == pause.Scope })
		if old != nil && (old.Reason != pause.Reason || !old.Term.equal(pause.Term)) {
			return repeat(old.ActivatedBy, pause.Term)
		}
	}
	for _, window := range after.Windows {
		if old := lookUp(before.Windows, func(w Window) bool { return w.ID == window.ID }); old != nil && !old.equal(window) {
			return repeat(old.CreatedBy, window.Term)
		}
	}
	return nil
}
