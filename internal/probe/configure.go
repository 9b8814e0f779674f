package probe

import (
	"cmp"
	"reflect"
	"time"

	"github.com/statusportal/portal/domain/status"
)

// Configure sets what is probed, before or during [Runner.Run]. A spec that is
// unchanged keeps its state, samples and schedule. A new one starts from its
// state in stored, so that what was down stays down until it succeeds.
func (r *Runner) Configure(specs []Spec, stored map[string]status.DependencyState) {
	candidates := r.prepare(specs)

	defer r.announce()
	r.mu.Lock()
	defer r.mu.Unlock()

	previous := r.byID
	r.monitors, r.byID = candidates, make(map[string]*monitor, len(candidates))
	for i, m := range candidates {
		id := m.spec.ID
		if old := previous[id]; old != nil && reflect.DeepEqual(old.spec, m.spec) {
			old.shownTarget, old.advice = m.shownTarget, m.advice
			r.monitors[i] = old
			m.stop()
		} else {
			r.admitLocked(m, old, stored[id])
		}
		r.byID[id] = r.monitors[i]
	}
	for id, old := range previous {
		if r.byID[id] != old {
			old.stop()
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
		state, m.lastBeat = cmp.Or(old.damper.state, state), old.lastBeat
	}
	m.resumeLocked(state)
	if m.obstacle != nil {
		r.recordLocked(m, m.obstacleFinding(time.Now()))
	}
	if r.running {
		r.startLocked(m)
	}
}
