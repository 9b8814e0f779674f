package sigreport

import (
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/sigobserve"
)

// A Move is a transition as a replay prints it.
type Move struct {
	Time      time.Time         `json:"time"`
	Principal string            `json:"principal"`
	Level     sigobserve.Level  `json:"level"`
	Reason    sigobserve.Reason `json:"reason"`
}

// Totals sum up a replay.
type Totals struct {
	// First and Last are the times of those events.
	First, Last time.Time
	// Refused counts the Metered events that [escalation.ModeEnforce] would have refused.
	Events, Metered, Refused int
	// Moves counts the transitions by the level entered.
	Moves map[sigobserve.Level]int
}

// A Replay runs a policy over recorded events, on their own clock. It keeps
// nothing but what the engine does, and is not safe for concurrent use.
type Replay struct {
	engine *escalation.Engine
	totals Totals
}

// NewReplay returns a replay that tells moved of each transition, in order of time.
// It judges as [escalation.ModeEnforce] would, whatever the policy's mode.
func NewReplay(policy escalation.Config, moved func(Move)) (*Replay, error) {
	r := &Replay{totals: Totals{Moves: map[sigobserve.Level]int{}}}
	policy.Mode = escalation.ModeEnforce
	var err error
	r.engine, err = escalation.New(policy,
		escalation.WithClock(func() time.Time { return r.totals.Last }),
		escalation.WithTransitions(func(t escalation.Transition) {
			r.totals.Moves[t.Level]++
			moved(Move{Time: t.Since.UTC(), Principal: t.Principal, Level: t.Level, Reason: t.Reason})
		}))
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Play moves the clock on to an event and judges it. One without a time, or earlier
// than the last, is a [fault.Field] error and changes nothing.
func (r *Replay) Play(e Event) error {
	switch last := r.totals.Last; {
	case e.Time.IsZero():
		return fault.Field("time", "is required in a replay")
	case r.totals.Events == 0:
		r.totals.First = e.Time
	case e.Time.Before(last):
		return fault.Field("time", "is %v before that of the previous event; sort the events by time", last.Sub(e.Time))
	}
	r.totals.Last = e.Time
	r.totals.Events++
	r.engine.Advance()

	if e.Metered {
		r.totals.Metered++
		if r.engine.Meter(e.Principal, e.Time) {
			r.totals.Refused++
			return nil // The operation would not have run, so it is no sample.
		}
	}
	r.engine.Observe(e.Observed())
	return nil
}

// Totals sums up the events so far.
func (r *Replay) Totals() Totals { return r.totals }
