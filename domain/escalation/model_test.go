package escalation_test

import (
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/sigobserve"
)

// A model is the policy for one principal, written for clarity alone: it counts
// tokens, keeps every sample, and is shown every tick of the clock.
type model struct {
	escalation.Config
	now, since, until, lastActive time.Duration

	level   sigobserve.Level
	tokens  float64
	samples []sample
	moves   []move
}

type sample struct {
	sigobserve.Event
	at time.Duration
}

type move struct {
	At       time.Duration
	From, To sigobserve.Level
	Reason   sigobserve.Reason
}

// modelTick divides every duration in the property tests. As a power of two of a
// second, it keeps the model's arithmetic exact.
const modelTick = time.Second / 8

func newModel(c escalation.Config) *model {
	m := &model{Config: c, level: normal}
	_, m.tokens = m.quota()
	return m
}

func (m *model) quota() (rate, burst float64) {
	rate, burst = m.Rate, max(float64(m.Burst), m.Rate)
	if m.level == soft {
		return rate * m.QuotaReductionFactor, max(burst*m.QuotaReductionFactor, 1)
	}
	return rate, burst
}

func (m *model) moveTo(level sigobserve.Level, reason sigobserve.Reason) {
	m.moves = append(m.moves, move{m.now, m.level, level, reason})
	m.level, m.since, m.samples = level, m.now, nil
	m.until = m.now + max(m.SoftDuration, m.DeescalateAfter)
	if level == blocked {
		m.until = m.now + m.BlockDuration
	}
	_, m.tokens = m.quota()
}

func (m *model) tick() {
	m.now += modelTick
	rate, burst := m.quota()
	if m.tokens < burst {
		m.tokens = min(m.tokens+rate*modelTick.Seconds(), burst)
		m.lastActive = m.now
	}
	switch {
	case m.level == blocked && m.now >= m.until:
		m.moveTo(soft, sigobserve.ReasonBlockExpired)
	case m.level == soft && m.now >= m.until:
		m.moveTo(normal, sigobserve.ReasonQuietPeriod)
	case m.level == normal && m.now-m.lastActive >= m.IdleTTL:
		m.samples = nil
	}
}

// allow returns the refusal, or the zero value.
func (m *model) allow() sigobserve.ThrottledError {
	if refused := m.meter(); m.Mode == escalation.ModeEnforce {
		return refused
	}
	return sigobserve.ThrottledError{}
}

// meter returns what enforce would refuse with, or the zero value.
func (m *model) meter() sigobserve.ThrottledError {
	if m.Mode == escalation.ModeOff {
		return sigobserve.ThrottledError{}
	}
	if m.level != blocked && m.tokens >= 1 {
		m.tokens--
		return sigobserve.ThrottledError{}
	}
	rate, _ := m.quota()
	wait := time.Duration((1 - m.tokens) / rate * float64(time.Second))
	switch {
	case m.level == normal:
		m.moveTo(soft, sigobserve.ReasonRate)
	case m.level == soft && m.now-m.since >= m.SoftDuration:
		m.moveTo(blocked, sigobserve.ReasonRate)
	case m.level == soft:
		m.until = max(m.until, m.now+m.DeescalateAfter)
	}
	if m.level == blocked {
		wait = m.until - m.now
	}
	return sigobserve.ThrottledError{Level: m.level, RetryAfter: wait}
}

func (m *model) observe(e sigobserve.Event) {
	if m.Mode == escalation.ModeOff || m.level == blocked || e.Op == sigobserve.OpEscalation || e.Outcome == sigobserve.OutcomeThrottled {
		return
	}
	m.samples, m.lastActive = append(m.samples, sample{e, m.now}), m.now

	var all, failed, verified, forged float64
	step := m.Window / 6
	for _, s := range m.samples {
		if m.now/step-s.at/step >= 6 {
			continue
		}
		all++
		if s.Outcome == broken {
			failed++
		}
		if s.Op == sigobserve.OpVerify {
			verified++
		}
		if s.Op == sigobserve.OpVerify && s.Outcome == invalid {
			forged++
		}
	}
	next := soft
	if m.level == soft {
		next = blocked
	}
	switch {
	case e.Outcome == ok || all < float64(m.MinSamples):
	case forged/verified >= m.InvalidSignatureRateThreshold:
		m.moveTo(next, sigobserve.ReasonInvalidSignatureRate)
	case failed/all >= m.ErrorRateThreshold:
		m.moveTo(next, sigobserve.ReasonErrorRate)
	}
}

func (m *model) release() bool {
	if m.level == normal {
		return false
	}
	m.moveTo(normal, sigobserve.ReasonReleased)
	return true
}

func (m *model) adopt(level sigobserve.Level, reason sigobserve.Reason, since, until time.Duration) {
	switch {
	case m.Mode == escalation.ModeOff || until <= m.now || level == normal:
	case level == m.level:
		m.until = max(m.until, until)
	case m.level != blocked:
		m.moveTo(level, reason)
		m.since, m.until = min(since, m.now), until
		m.moves[len(m.moves)-1].At = m.since
	}
}

func (m *model) reconfigure(c escalation.Config) {
	old := m.Config
	m.Config = c
	if c.Mode == escalation.ModeOff {
		m.release()
	}
	if old.Mode != escalation.ModeOff {
		old.Mode = c.Mode
	}
	if old != c {
		m.samples = nil
		_, m.tokens = m.quota()
	}
}
