package escalation

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/statusportal/portal/domain/sigobserve"
)

// A level is a [sigobserve.Level] in one byte.
type level uint8

const (
	normal level = iota
	soft
	blocked
)

func (l level) public() sigobserve.Level {
	return [...]sigobserve.Level{sigobserve.LevelNormal, sigobserve.LevelSoft, sigobserve.LevelBlocked}[l]
}

// A cause is a [sigobserve.Reason] in one byte. Zero is none, or one that is not known here.
type cause uint8

func reasons() []sigobserve.Reason {
	return []sigobserve.Reason{
		"", sigobserve.ReasonRate, sigobserve.ReasonInvalidSignatureRate, sigobserve.ReasonErrorRate,
		sigobserve.ReasonBlockExpired, sigobserve.ReasonQuietPeriod, sigobserve.ReasonReleased,
	}
}

func causeOf(reason sigobserve.Reason) cause {
	return cause(max(slices.Index(reasons(), reason), 0)) //nolint:gosec // There are seven.
}

func (c cause) public() sigobserve.Reason { return reasons()[c] }

// A record is all that is known of one principal. It fills the allocator's
// 192-byte class, so one more word would cost two.
type record struct {
	principal string
	// bucket is closed above normal and once the record is forgotten, which sends
	// every call that finds it to the engine's lock.
	bucket bucket
	hash   uint32
	// generation is that of the policy that the buckets and the window were counted under.
	generation atomic.Uint32

	// The engine's lock guards these.
	level    level
	cause    cause
	position int32 // in its queue
	since    instant
	due      instant // at normal, the earliest that it can expire; above, when the level ends
	spare    bucket  // at soft, stands in for bucket; at normal, is bucket as Meter last saw it
	spentAt  instant // no token was spent at a later time, except by Allow at normal
	ledger   *ledger // nil until a token is spent out of order

	mu     sync.Mutex
	window window
}

// idleSince returns, for a normal record, the later of its last sample and the
// instant its bucket is full. Reading that off the bucket spares Allow a second
// write, and means that expiry never forgives a spent token.
func (r *record) idleSince() instant {
	r.mu.Lock()
	defer r.mu.Unlock()
	return max(r.window.latest, r.bucket.fullAt())
}

// wasLoweredAfter reports whether the record came down to its level after an instant.
func (r *record) wasLoweredAfter(at instant) bool {
	return at < r.since && (r.level == normal || r.cause.public() == sigobserve.ReasonBlockExpired)
}

// startAfresh gives the record's level an empty window, and a bucket that is full from an instant on.
func (r *record) startAfresh(from instant) {
	// Closing comes first, so that no earlier sample slips into the new window.
	r.bucket.close()
	r.emptyWindow()
	r.spare.fill(from)
	r.spentAt, r.ledger = from, nil
	if r.level == normal {
		r.bucket.fill(from)
	}
}

func (r *record) emptyWindow() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.window = window{}
}
