package probe

import (
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/wake"
)

// A Duty is this replica's part in probing. The zero Duty is that of a portal on its own.
type Duty struct {
	// Covers reports whether it probes a dependency and announces the verdicts; nil for all.
	Covers func(id string) bool
	// HasCompany reports that a beat may arrive at another replica. None then
	// counts as missed before [Runner.ReloadBeats] has looked for it.
	HasCompany bool
	// BeatsMayBeUnsaved reports that even this would prove nothing, as in and just after an outage.
	BeatsMayBeUnsaved bool
}

func (d Duty) covers(id string) bool { return d.Covers == nil || d.Covers(id) }

// Assign sets the duty. What is taken over starts from its state in stored, so
// that a takeover alone changes no state.
func (r *Runner) Assign(duty Duty, stored map[string]status.DependencyState) {
	defer r.announce()
	r.mu.Lock()
	defer r.mu.Unlock()
	wasWaiting := r.duty.HasCompany
	r.duty = duty
	for _, m := range r.monitors {
		if isOwn := duty.covers(m.spec.ID); isOwn && !m.isOwn {
			r.takeOverLocked(m, stored[m.spec.ID])
		} else if !isOwn {
			m.isOwn, m.announced = false, ""
			m.rest()
		}
		if wasWaiting && !duty.HasCompany {
			wake.Nudge(m.beaten)
		}
	}
}

func (r *Runner) takeOverLocked(m *monitor, stored status.DependencyState) {
	m.isOwn, m.wasAmiss = true, stored.IsAmiss()
	switch {
	case m.obstacle != nil:
		r.recordLocked(m, m.obstacleFinding(time.Now()))
	case m.isHeartbeat():
		// Every replica judges those, so there may be a verdict that nobody has stored.
		if m.latest.state != "" {
			r.queueLocked(m, m.latest.problem)
		}
	default:
		// The last report may be older than the last verdict.
		if m.damper.state.Differs(stored) || m.damper.state == status.Misconfigured {
			m.damper = damper{}
			m.resumeLocked(stored)
		}
		if r.running {
			r.scheduleLocked(m, time.Now())
		}
	}
}

// Insist announces again each verdict that stored contradicts, as when the
// replica that probed before got a last one in.
func (r *Runner) Insist(stored map[string]status.DependencyState) {
	defer r.announce()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range r.monitors {
		if m.announced != "" && m.announced.Differs(stored[m.spec.ID]) {
			r.changes = append(r.changes, change{id: m.spec.ID, state: m.announced, isRepeat: true})
		}
	}
}
