package escalation

import "time"

// spend takes a token as of an instant no later than now and returns zero, or
// returns how long it was until there was one. The engine's lock must be held.
//
// A bucket cannot go back in time: it would mistake the way back for a debt. So it
// sees only the calls that come in order, and a ledger sees them all. Each judges
// a part of the real calls at their real times, so neither wrongs an honest caller.
func (r *record) spend(p *policy, at, now instant) time.Duration {
	b, q := &r.spare, p.reduced
	if r.level == normal {
		b, q = &r.bucket, p.full
		if fullAt := b.fullAt(); fullAt != r.spare.fullAt() {
			r.spare.fill(fullAt)
			r.spentAt = now // Allow has been here, and does not say when.
		}
	}

	late := at < r.spentAt
	switch {
	case late && at < r.since:
		return 0 // It was made under another level's quota.
	case late && r.ledger == nil:
		r.ledger = newLedger(r.spentAt, int64((b.fullAt()-r.spentAt)/q.token))
	}
	if r.ledger != nil {
		if wait := r.ledger.wait(q, at); wait > 0 {
			return wait
		}
	}
	if !late {
		if wait := b.take(q, at); wait > 0 {
			return wait
		}
		r.spare.fill(b.fullAt())
		r.spentAt = at
	}
	if r.ledger != nil {
		r.ledger.add(at)
	}
	return 0
}
