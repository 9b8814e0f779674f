package probe

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/status"
)

const recentSamples = 60

// A monitor is all that is known of one dependency under one [Spec].
type monitor struct {
	spec Spec
	// target is nil for a heartbeat, and where there is an obstacle.
	target   *url.URL
	obstacle error
	// ctx ends when the monitor is replaced or removed, or the Runner stops.
	ctx  context.Context
	stop context.CancelFunc
	// beaten wakes a heartbeat's watcher when its deadline may have moved.
	beaten chan struct{}

	// The rest is guarded by the Runner's mutex.
	// isOwn reports that this replica probes it and announces its verdicts, and rest ends the probing.
	isOwn     bool
	rest      context.CancelFunc
	damper    damper
	announced status.DependencyState
	// wasAmiss is about the last state announced, here or before a reload or restart.
	wasAmiss bool
	// latest has its problem redacted.
	latest finding
	recent []status.Sample
	pulse
	// shownTarget and advice are the spec's target and remediation, redacted.
	shownTarget, advice string
}

func newMonitor(ctx context.Context, spec Spec) *monitor {
	m := &monitor{spec: spec, beaten: make(chan struct{}, 1), rest: func() {}}
	m.ctx, m.stop = context.WithCancel(ctx)
	if unset := spec.unsetKeys(); len(unset) > 0 {
		m.obstacle = unsetError(unset)
	} else {
		m.target, m.obstacle = ParseTarget(spec.Target)
	}
	return m
}

func (m *monitor) isHeartbeat() bool { return m.obstacle == nil && m.target == nil }

// resumeLocked starts from a state that probes found earlier. Whether the
// dependency was misconfigured or disabled says nothing about its health.
func (m *monitor) resumeLocked(state status.DependencyState) {
	m.wasAmiss = state.IsAmiss()
	if state == status.Healthy || state == status.Slow || state == status.Unavailable {
		m.damper.state = state
	}
}

// obstacleFinding is the verdict on a dependency that cannot be probed.
func (m *monitor) obstacleFinding(now time.Time) finding {
	found := finding{state: status.Misconfigured, at: now, certain: true, problem: m.obstacle.Error(), hint: hintTarget}
	if unset := m.spec.unsetKeys(); len(unset) > 0 {
		found.problem = "a variable that it needs is not set"
		found.hint = fmt.Sprintf(hintUnset, strings.Join(unset, " and "))
		if m.spec.Criticality != status.Critical {
			found.state, found.problem = status.Disabled, ""
		}
	}
	return found
}

// sampleLocked replaces the samples, since diagnostics share the old ones.
func (m *monitor) sampleLocked(found finding) {
	kept := m.recent[max(0, len(m.recent)-recentSamples+1):]
	sample := status.Sample{At: found.at.UTC(), Latency: found.latency, Failed: found.state == status.Unavailable}
	m.recent = slices.Clip(slices.Concat(kept, []status.Sample{sample}))
}

func (m *monitor) diagnosticLocked() status.Diagnostic {
	diagnostic := status.Diagnostic{
		ID: m.spec.ID,
		// Nothing counts against a dependency before its first verdict.
		State:           cmp.Or(m.damper.state, status.Healthy),
		Criticality:     m.spec.Criticality,
		LatencyMs:       float64(m.latest.latency.Microseconds()) / 1000,
		SanitizedTarget: m.shownTarget,
		ConfigKeys:      m.spec.ConfigKeys,
		Recent:          m.recent,
	}
	if diagnostic.ConfigKeys == nil {
		diagnostic.ConfigKeys = []status.ConfigKey{}
	}
	problem, hint := m.latest.problem, m.latest.hint
	if !m.latest.at.IsZero() {
		diagnostic.CheckedAt = new(m.latest.at.UTC())
	} else if diagnostic.State.IsAmiss() {
		problem = "it was " + string(diagnostic.State) + " before, and has not succeeded since"
		if m.isHeartbeat() {
			hint = fmt.Sprintf(hintHeartbeat, m.spec.ID)
		}
	}
	if problem != "" {
		diagnostic.Error = new(problem)
	}
	if problem != "" || hint != "" {
		diagnostic.Remediation = strings.TrimSpace(m.advice + "\n" + hint)
	}
	return diagnostic
}
