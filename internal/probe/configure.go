package probe

import (
	"cmp"
	"maps"
	"reflect"
	"time"

	"github.com/statusportal/portal/domain/status"
)

// removalMemory is how long a removed dependency's state is kept, as it may only be missing from a half-written file.
const removalMemory = 5 * time.Minute

type removal struct {
	monitor *monitor
	at      time.Time
}

// Configure sets what is probed, before or during [Runner.Run]. A spec that is
// unchanged keeps its state, samples and schedule. A new one starts from its
// state in stored, so that what was down stays down until it succeeds. One
// that was removed a moment ago carries on from the state that it had.
func (r *Runner) Configure(specs []Spec, stored map[string]status.DependencyState) {
	candidates := r.prepare(specs)

	defer r.announce()
	r.mu.Lock()
	defer r.mu.Unlock()

	now := time.Now()
	maps.DeleteFunc(r.removed, func(_ string, gone removal) bool { return now.Sub(gone.at) > removalMemory })

	previous := r.byID
	r.monitors, r.byID = candidates, make(map[string]*monitor, len(candidates))
	for i, m := range candidates {
		id := m.spec.ID
		if old := previous[id]; old != nil && reflect.DeepEqual(old.spec, m.spec) {
			old.shownTarget, old.advice = m.shownTarget, m.advice
			r.monitors[i] = old
			m.stop()
		} else if gone, ok := r.removed[id]; ok {
			r.readmitLocked(m, gone.monitor, stored[id])
		} else {
			r.admitLocked(m, old, stored[id])
		}
		r.byID[id] = r.monitors[i]
	}
	for id, old := range previous {
		if r.byID[id] != old {
			old.stop()
		}
		if r.byID[id] == nil {
			r.removed[id] = removal{old, now}
		}
	}
}

// prepare does the parsing and redacting, which is too slow to do under the lock.
func (r *Runner) prepare(specs []Spec) []*monitor {
	redactor := r.options.Redactor()
	monitors := make([]*monitor, len(specs))
	for i, spec := range specs {
		m := newMonitor(r.ctx, spec)
		m.advice = redactor.Redact(spec.Remediation).String()
		if m.obstacle == nil {
			m.shownTarget = sanitize(m.target, redactor)
		}
		monitors[i] = m
	}
	return monitors
}

// admitLocked sets a monitor up in place of old, which may be nil.
func (r *Runner) admitLocked(m, old *monitor, state status.DependencyState) {
	if old != nil {
		state = cmp.Or(old.damper.state, state)
		if m.isHeartbeat() {
			m.pulse = old.pulse
		}
	}
	m.resumeLocked(state)
	m.isOwn = r.duty.covers(m.spec.ID)
	if m.obstacle != nil {
		r.recordLocked(m, m.obstacleFinding(time.Now()))
	}
	if r.running {
		r.startLocked(m)
	}
}

// readmitLocked sets a monitor up in place of one that was removed.
func (r *Runner) readmitLocked(m, old *monitor, state status.DependencyState) {
	delete(r.removed, m.spec.ID)
	r.admitLocked(m, old, state)
	// Whoever listens has forgotten the dependency, and the next verdict may be an interval away.
	if m.obstacle == nil && m.damper.state.IsAmiss() {
		r.queueLocked(m, old.latest.problem)
	}
}
