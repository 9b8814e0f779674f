package status

import (
	"time"

	"github.com/statusportal/portal/domain/redact"
)

// PauseScope pauses a scope, or updates its pause with no moment unlocked.
type PauseScope struct {
	Scope  string
	Reason redact.Text
	// ExpiresAt is zero for "until resumed".
	ExpiresAt time.Time
}

func (c PauseScope) apply(j *journal) error {
	id := NormalizeID(c.Scope)
	pause := j.pause(id)
	scope, known := j.catalog.Scope(id)
	if !known && pause == nil {
		return j.catalog.unknownScope("scope")
	}
	if err := checkEnd("expiresAt", c.ExpiresAt, j.now); err != nil {
		return err
	}

	if pause == nil {
		j.facts.Pauses = append(j.facts.Pauses, Pause{
			Scope: id, Impact: scope.Impact, Reason: c.Reason,
			ActivatedBy: j.actor, ActivatedAt: j.now, Term: Term{j.actor.ID: c.ExpiresAt},
		})
		j.record(Entry{Trigger: PauseActivated, Headline: scope.Label + " paused", Reason: c.Reason})
		return nil
	}
	term := pause.Term.with(j.actor.ID, c.ExpiresAt)
	if pause.Reason != c.Reason || !pause.Term.equal(term) {
		pause.Reason, pause.Term = c.Reason, term
		j.recordPause(*pause, "updated")
	}
	return nil
}

// ResumeScope lifts one scope's pause, and no other.
type ResumeScope struct {
	Scope string
	Note  redact.Text
}

func (c ResumeScope) apply(j *journal) error {
	id := NormalizeID(c.Scope)
	if pause, ok := take(&j.facts.Pauses, func(p Pause) bool { return p.Scope == id }); ok {
		j.record(Entry{Trigger: PauseResumed, Headline: j.catalog.scopeOf(pause).Label + " resumed", Note: c.Note})
		return nil
	}
	// A mistyped scope must not look like a resumed one.
	if _, known := j.catalog.Scope(id); !known {
		return j.catalog.unknownScope("scope")
	}
	return nil
}

func (j *journal) pause(scope string) *Pause {
	return lookUp(j.facts.Pauses, func(p Pause) bool { return p.Scope == scope })
}

func (j *journal) recordPause(pause Pause, verb string) {
	headline := "Pause of " + j.catalog.scopeOf(pause).Label + " " + verb
	j.record(Entry{Trigger: PauseActivated, Headline: headline, Reason: pause.Reason})
}

// scopeOf returns the scope of a pause, also when the catalog has since lost it.
func (c *Catalog) scopeOf(pause Pause) Scope {
	if scope, ok := c.Scope(pause.Scope); ok {
		return scope
	}
	return Scope{ID: pause.Scope, Label: pause.Scope, Impact: pause.Impact}
}
