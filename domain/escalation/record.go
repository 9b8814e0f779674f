package escalation

import (
	"sync"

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

// A record is all that is known of one principal. It fills the allocator's
// 192-byte class, so one more word would cost two.
type record struct {
	principal string
	// bucket is closed above normal and once the record is forgotten, which sends
	// every call that finds it to the engine's lock.
	bucket bucket
	hash   uint32

	// The engine's lock guards these.
	level    level
	reason   sigobserve.Reason
	since    instant
	reduced  bucket  // stands in for bucket at soft
	due      instant // at normal, the earliest that it can expire; above, when the level ends
	position int     // in its queue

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

func (r *record) emptyWindow() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.window = window{}
}
