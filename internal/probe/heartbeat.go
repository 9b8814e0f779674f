package probe

import (
	"context"
	"fmt"
	"time"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/wake"
)

// saveWait is how long a beat's sender is kept waiting for the database.
const saveWait = 500 * time.Millisecond

// A pulse is what decides when a heartbeat is due. It outlasts changes of the spec.
type pulse struct {
	// listeningSince is when this process began to take the heartbeat's beats.
	listeningSince time.Time
	lastBeat       time.Time
	// lastGrace is when the last stored grace began.
	lastGrace time.Time
}

// countsFrom returns when the current interval began. A job that may have called
// while nobody was listening gets a grace, but only one until it beats again.
func (p pulse) countsFrom(interval time.Duration) time.Time {
	switch {
	case p.lastGrace.After(p.lastBeat):
		return p.lastGrace
	case p.lastBeat.Add(interval).After(p.listeningSince):
		return p.lastBeat
	default:
		return p.listeningSince
	}
}

// Beat records that a heartbeat's job has run, which makes it healthy at once.
// The only error is [fault.NotFound]: if the database is away, the beat counts
// all the same and is saved later.
func (r *Runner) Beat(ctx context.Context, id string) error {
	attempted, found := r.takeBeat(status.NormalizeID(id))
	if !found {
		return fault.New(fault.NotFound, "There is no heartbeat with that id.")
	}
	r.announce()
	if r.options.Beats != nil {
		select {
		case <-attempted:
		case <-time.After(saveWait):
		case <-ctx.Done():
		}
	}
	return nil
}

// takeBeat returns a channel that is closed after the attempt to save the beat.
func (r *Runner) takeBeat(id string) (attempted <-chan struct{}, found bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	m := r.byID[id]
	if m == nil || !m.isHeartbeat() {
		return nil, false
	}
	m.lastBeat = time.Now()
	r.recordBeatLocked(m)
	wake.Nudge(m.beaten)

	r.ledger.unsaved[id] = m.lastBeat
	wake.Nudge(r.ledgerWork)
	return r.ledger.attempted, true
}

// recordBeatLocked records the last beat, unless that is done or the beat has run out.
func (r *Runner) recordBeatLocked(m *monitor) {
	isRecorded := m.latest.state == status.Healthy && m.latest.at.Equal(m.lastBeat)
	if !isRecorded && time.Since(m.lastBeat) < m.spec.Interval {
		r.recordLocked(m, finding{state: status.Healthy, at: m.lastBeat})
	}
}

func (r *Runner) watchHeartbeat(m *monitor) {
	for {
		due := r.judgeHeartbeat(m)
		r.announce()
		select {
		case <-m.ctx.Done():
			return
		case <-m.beaten:
		case <-due:
		}
	}
}

// judgeHeartbeat returns a channel that fires when the next beat is due; nil if it is overdue.
func (r *Runner) judgeHeartbeat(m *monitor) <-chan time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	due := m.countsFrom(m.spec.Interval).Add(m.spec.Interval)
	if wait := time.Until(due); wait > 0 {
		r.recordBeatLocked(m)
		return time.After(wait)
	}
	// The beat may have reached another replica. The next load tells, and wakes the watcher.
	if r.duty.HasCompany && r.ledger.completeAt.Before(due) {
		return nil
	}
	if m.latest.state != status.Unavailable {
		r.recordLocked(m, missedBeat(m.spec, m.lastBeat, due))
	}
	return nil
}

func missedBeat(spec Spec, lastBeat, due time.Time) finding {
	problem := fmt.Sprintf("no heartbeat within %v", spec.Interval)
	if !lastBeat.IsZero() {
		problem += "; the last came at " + lastBeat.UTC().Format(time.DateTime) + " UTC"
	}
	return finding{state: status.Unavailable, at: due, certain: true, problem: problem, hint: fmt.Sprintf(hintHeartbeat, spec.ID)}
}
