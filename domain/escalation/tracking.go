package escalation

import "strings"

// evictionEffort is the most records that one newcomer looks at to make room.
const evictionEffort = 32

// Tracked returns how many principals are in memory, at any level.
func (e *Engine) Tracked() int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.trackedLocked()
}

func (e *Engine) trackedLocked() int { return len(e.normal) + len(e.throttled) }

// trackLocked returns the principal's record as of now, or nil if there is no room for one.
func (e *Engine) trackLocked(principal string, now instant) *record {
	p := e.policy.Load()
	if p.ignores(principal) {
		return nil
	}
	if r := e.records.find(principal); r != nil {
		e.catchUpLocked(r, now)
		if r.generation.Load() != p.generation {
			r.startAfresh(r.since)
			r.generation.Store(p.generation)
		} else if r.level == normal && now-r.idleSince() >= p.IdleTTL {
			// As good as forgotten, since an idle bucket is full.
			r.emptyWindow()
		}
		return r
	}
	if e.trackedLocked() >= p.MaxPrincipals && !e.evictLocked(now) {
		return nil
	}
	// The caller's string may be a part of a far larger one.
	r := &record{principal: strings.Clone(principal), since: longAgo}
	r.startAfresh(longAgo)
	r.generation.Store(p.generation)
	e.normal.add(r, now+p.IdleTTL)
	e.records.insert(r)
	return r
}

// evictSurplus forgets one principal if the cap was lowered below their number, and reports whether it did.
func (e *Engine) evictSurplus(now instant) bool {
	e.mu.Lock()
	defer e.unlockAndAnnounce()
	return e.trackedLocked() > e.policy.Load().MaxPrincipals && e.evictLocked(now)
}

// evictLocked forgets the idlest normal principal that it can find with bounded
// effort, and reports whether there was one. It spares those above normal, or a
// flood of new identities would wash a penalty out.
func (e *Engine) evictLocked(now instant) bool {
	for range evictionEffort {
		r := e.throttled.firstDue(now)
		if r == nil || len(e.normal) > 0 {
			break
		}
		e.stepDownLocked(r)
	}
	if len(e.normal) == 0 {
		return false
	}

	idlest := e.normal[0]
	for range evictionEffort {
		r := e.normal[0]
		if !e.postponeLocked(r) {
			idlest = r
			break
		}
		if r.due < idlest.due {
			idlest = r
		}
	}
	e.forgetLocked(idlest)
	return true
}

// postponeLocked moves a normal record's expiry back if it has been active since
// that was set, and reports whether it had. Traffic leaves this to be done here
// so that it need not take the lock.
func (e *Engine) postponeLocked(r *record) bool {
	due := r.idleSince() + e.policy.Load().IdleTTL
	if due <= r.due {
		return false
	}
	e.normal.reschedule(r, due)
	return true
}

func (e *Engine) forgetLocked(r *record) {
	r.bucket.close()
	e.normal.remove(r)
	e.records.remove(r)
}
