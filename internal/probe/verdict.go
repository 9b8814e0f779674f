package probe

import (
	"log/slog"

	"github.com/statusportal/portal/domain/status"
)

// A change is a verdict that OnChange has yet to hear of.
type change struct {
	id         string
	state      status.DependencyState
	problem    string
	isRecovery bool
	// isRepeat reports that it has been logged before.
	isRepeat bool
}

// recordLocked takes a finding in. The caller calls announce once it has unlocked.
func (r *Runner) recordLocked(m *monitor, found finding) {
	if m.ctx.Err() != nil {
		return
	}
	m.latest = found
	if m.obstacle == nil {
		m.sampleLocked(found)
	}
	if m.isOwn {
		r.news = max(r.news, Findings)
	}
	if m.damper.judge(found, m.spec.FailAfter) && m.damper.state != m.announced {
		r.queueLocked(m, found.problem)
	}
}

// queueLocked has the monitor's state announced, unless that is for another replica to do.
func (r *Runner) queueLocked(m *monitor, problem string) {
	if !m.isOwn {
		return
	}
	r.news = Verdicts
	state := m.damper.state
	r.changes = append(r.changes, change{id: m.spec.ID, state: state, problem: problem, isRecovery: m.wasAmiss && state == status.Healthy})
	m.announced, m.wasAmiss = state, state.IsAmiss()
}

// announce hands the waiting changes to OnChange. If another goroutine is at
// it, that one takes these too, which keeps them in order without a lock held.
func (r *Runner) announce() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.announcing {
		return
	}
	r.announcing = true
	for len(r.changes) > 0 {
		changes := r.changes
		r.changes = nil
		r.mu.Unlock()
		for _, change := range changes {
			r.log(change)
			r.options.OnChange(change.id, change.state)
		}
		r.mu.Lock()
	}
	r.announcing = false
}

func (r *Runner) log(change change) {
	logger := r.options.Logger.With(slog.String("dependency", change.id), slog.String("state", string(change.state)))
	switch {
	case change.state.IsAmiss() && !change.isRepeat:
		logger.Warn("a dependency is amiss", "problem", change.problem)
	case change.isRecovery:
		logger.Info("a dependency has recovered")
	default:
		logger.Debug("a dependency has a new state")
	}
}
