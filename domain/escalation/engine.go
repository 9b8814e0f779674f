// Package escalation slows, then blocks, a principal that calls too often or
// whose operations fail too often, and restores it once it is quiet.
//
// A normal principal's successful calls touch only its own record. Everything
// else (newcomers, failures, throttled principals and timers) takes one lock,
// which those calls therefore never wait for.
package escalation

import (
	"hash/maphash"
	"sync"
	"sync/atomic"
	"time"

	"github.com/statusportal/portal/domain/sigobserve"
)

// An Engine applies one policy. It is a [sigobserve.Gate], which spends tokens,
// and a [sigobserve.Observer], which judges outcomes. It is safe for concurrent use.
type Engine struct {
	policy    atomic.Pointer[policy] // written under mu
	clock     clock
	listeners []func(Transition)
	records   table // written under mu

	mu         sync.Mutex // taken before a record's
	normal     queue
	throttled  queue
	pending    []Transition
	announcing bool
}

// An Option changes how [New] builds an engine.
type Option func(*Engine)

// WithObserver raises an escalation event on o for each transition, in the way
// that [WithTransitions] describes. A nil o is ignored.
func WithObserver(o sigobserve.Observer) Option {
	if o == nil {
		return func(*Engine) {}
	}
	return WithTransitions(func(t Transition) { o.Observe(t.Event()) })
}

// WithTransitions tells f of each transition, with the exact time that an event
// lacks. Calls come one at a time, in the order made and outside the engine's locks,
// so f may call the engine. It runs on the goroutine of some caller and must be quick.
func WithTransitions(f func(Transition)) Option {
	return func(e *Engine) { e.listeners = append(e.listeners, f) }
}

// WithClock makes the engine read the time from now, which must not call the
// engine. New does not read it. If it goes back, time stands still until it catches up.
func WithClock(now func() time.Time) Option {
	return func(e *Engine) { e.clock = &callerClock{read: now} }
}

// New returns an engine, or the error of [Config.Validate]. It starts no
// goroutine: see [Engine.Run].
func New(config Config, options ...Option) (*Engine, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	e := &Engine{
		clock:   &systemClock{origin: time.Now()},
		records: table{seed: maphash.MakeSeed()},
	}
	e.policy.Store(newPolicy(config))
	for _, option := range options {
		option(e)
	}
	return e, nil
}
