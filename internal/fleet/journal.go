package fleet

import (
	"slices"
	"sync"
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/sigreport"
)

// The database keeps this many transitions of a source, for this long.
const (
	maxTransitions     = 1000
	transitionLifetime = 30 * 24 * time.Hour
)

// A journal holds the transitions that are yet to be stored. When it is full it
// drops the oldest, which the database would not keep either.
type journal struct {
	mu      sync.Mutex
	entries []escalation.Transition
}

func (j *journal) add(t escalation.Transition) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.entries = newest(append(j.entries, t), maxTransitions)
}

func (j *journal) take() (taken []escalation.Transition) {
	j.mu.Lock()
	defer j.mu.Unlock()
	taken, j.entries = j.entries, nil
	return taken
}

func (j *journal) isEmpty() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return len(j.entries) == 0
}

// putBack undoes a take whose transitions could not be stored.
func (j *journal) putBack(taken []escalation.Transition) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.entries = newest(append(taken, j.entries...), maxTransitions)
}

// annul drops what this replica decided between a release and hearing of it.
func (j *journal) annul(release sigreport.Release) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.entries = slices.DeleteFunc(j.entries, func(t escalation.Transition) bool {
		return t.Principal == release.Principal && t.Since.After(release.At)
	})
}
