package probe

import (
	"context"
	"math"
	"time"

	"github.com/statusportal/portal/internal/wake"
)

const (
	// firstProbeWindow is the time over which first probes are spread.
	firstProbeWindow = time.Second
	// turnsPerInterval gathers neighbouring turns, since waking the process costs more than a probe.
	// They are minTurnStep to maxTurnStep apart.
	turnsPerInterval         = 60
	minTurnStep, maxTurnStep = 100 * time.Millisecond, time.Second
	// maxProblem is the length in characters of the longest error in a diagnostic.
	maxProblem = 300
)

func (r *Runner) startLocked(m *monitor) {
	now := time.Now()
	switch {
	case m.isHeartbeat():
		if m.listeningSince.IsZero() {
			m.listeningSince = now
		}
		r.ledger.needsLoad = true
		wake.Nudge(r.ledgerWork)
		r.workers.Go(func() { r.watchHeartbeat(m) })
	case m.target != nil && m.isOwn:
		r.scheduleLocked(m, now)
	}
}

// scheduleLocked has a monitor probed soon after start, and from then on at its
// place in each interval. One that another replica has just probed keeps its turns.
func (r *Runner) scheduleLocked(m *monitor, start time.Time) {
	// Multiples of the golden ratio fill an interval evenly, however many there are.
	_, place := math.Modf(float64(r.started) * math.Phi)
	r.started++

	interval := m.spec.Interval
	first := time.Duration(place * float64(firstProbeWindow))
	step := min(max((interval/turnsPerInterval).Truncate(minTurnStep), minTurnStep), maxTurnStep)
	turn := start.Add(time.Duration(place * float64(interval)).Truncate(step))
	// A second probe on the heels of the first would confirm nothing.
	if turn.Sub(start) < first+interval/2 {
		turn = turn.Add(interval)
	}
	if wait := m.latest.at.Add(interval).Sub(start); m.latest.isHeard && wait > 0 {
		first = min(wait, interval)
		turn = start.Add(first + interval)
	}

	ctx, rest := context.WithCancel(m.ctx)
	m.rest = rest
	r.probeRegularlyLocked(ctx, m, first, turn)
}

// probeRegularlyLocked probes after first, and then from turn on. A probe that overruns skips
// the turns it missed. Between them only a timer waits, as a goroutine would keep its stack.
// Once ctx has ended, that timer runs out and does nothing.
func (r *Runner) probeRegularlyLocked(ctx context.Context, m *monitor, first time.Duration, turn time.Time) {
	interval := m.spec.Interval
	var timer *time.Timer
	takeTurn := func() {
		r.probe(ctx, m)
		if late := time.Since(turn); late >= 0 {
			turn = turn.Add(late.Truncate(interval) + interval)
		}
		timer.Reset(time.Until(turn))
	}
	timer = time.AfterFunc(first, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if ctx.Err() == nil {
			r.workers.Go(takeTurn)
		}
	})
}

func (r *Runner) probe(ctx context.Context, m *monitor) {
	found := (&check{spec: &m.spec, target: m.target, resolver: r.options.Resolver}).run(ctx)
	if ctx.Err() != nil {
		return
	}
	if found.problem != "" {
		found.problem = r.options.Redactor().Redact(found.problem).Shorten(maxProblem).Or("the probe failed")
	}
	r.options.OnResult(m.spec.ID, found.latency)

	r.mu.Lock()
	// A refresh may have overtaken a probe that hung.
	if m.latest.isHeard || !found.at.Before(m.latest.at) {
		r.recordLocked(m, found)
	}
	r.mu.Unlock()
	r.announce()
}
