package escalation

import (
	"context"
	"time"
)

// tick bounds how late Run announces a transition. Verdicts do not wait for it:
// each call brings its own principal up to date.
const tick = 100 * time.Millisecond

// Run calls [Engine.Advance] ten times a second until ctx ends.
func (e *Engine) Run(ctx context.Context) {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			e.Advance()
		}
	}
}

// Advance makes the transitions that are due by the engine's clock, in order of
// time, and forgets idle principals. It looks only at what is due. A caller with
// a clock of its own calls it after moving that clock, and learns the time of each
// transition through [WithTransitions].
func (e *Engine) Advance() {
	e.clock.followWall()
	now := e.clock.now()
	e.endLevels(now)
	e.drain(&e.normal, now, func(r *record) {
		if !e.postponeLocked(r) {
			e.forgetLocked(r)
		}
	})
	for e.evictSurplus(now) {
	}
}

func (e *Engine) endLevels(now instant) { e.drain(&e.throttled, now, e.stepDownLocked) }

// drain hands the first record of q to handleLocked for as long as one is due.
// It takes the lock anew for each, so that a backlog holds up no other call.
func (e *Engine) drain(q *queue, now instant, handleLocked func(*record)) {
	for {
		e.mu.Lock()
		r := q.firstDue(now)
		if r == nil {
			e.mu.Unlock()
			return
		}
		handleLocked(r)
		e.unlockAndAnnounce()
	}
}
