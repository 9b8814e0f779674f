package probe

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
)

// Options connect a [Runner] to the rest of the portal. Each may be left out.
type Options struct {
	// OnChange gets a dependency's first verdict and each later change. Calls come
	// one at a time and in order, perhaps from within [Runner.Configure] or
	// [Runner.Beat]. It must not block, and may call the Runner.
	OnChange func(id string, state status.DependencyState)
	// OnResult gets the duration of every probe, failed or not. Calls may overlap.
	OnResult func(id string, latency time.Duration)
	// Beats keeps heartbeats across restarts.
	Beats Beats
	// Redactor returns the current redactor. By the time of [Runner.Configure],
	// that must know the secrets of the new specs.
	Redactor func() *redact.Redactor
	Logger   *slog.Logger
	// Resolver finds hosts in place of the system's.
	Resolver *net.Resolver
}

// A Runner probes dependencies. It is safe for concurrent use.
type Runner struct {
	options Options
	// ctx ends when Run does. Probes run under it, whoever asked for them.
	ctx     context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup
	// ledgerWork wakes the goroutine that loads and saves beats.
	ledgerWork chan struct{}

	mu       sync.Mutex
	monitors []*monitor
	byID     map[string]*monitor
	// removed holds what reloads took away in the last [removalMemory], by id.
	removed map[string]removal
	running bool
	// started counts the monitors ever started, to give each its place in the interval.
	started int
	// changes wait for OnChange, which one goroutine at a time is announcing to.
	changes    []change
	announcing bool
	// refreshed is closed when the current refresh ends; nil if there is none.
	refreshed chan struct{}
	ledger    ledger
	duty      Duty
	// news is what has happened since the last [Runner.Report].
	news News
}

// NewRunner returns a Runner with nothing to probe.
func NewRunner(options Options) *Runner {
	if options.OnChange == nil {
		options.OnChange = func(string, status.DependencyState) {}
	}
	if options.OnResult == nil {
		options.OnResult = func(string, time.Duration) {}
	}
	if options.Redactor == nil {
		redactor := redact.New(redact.Known{})
		options.Redactor = func() *redact.Redactor { return redactor }
	}
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	options.Resolver = cmp.Or(options.Resolver, net.DefaultResolver)

	r := &Runner{options: options, removed: map[string]removal{}, ledgerWork: make(chan struct{}, 1), ledger: newLedger()}
	r.ctx, r.stop = context.WithCancel(context.Background())
	return r
}

// Run probes until ctx ends, and returns once all probes have stopped. A Runner runs only once.
func (r *Runner) Run(ctx context.Context) {
	r.mu.Lock()
	r.running = true
	for _, m := range r.monitors {
		r.startLocked(m)
	}
	r.mu.Unlock()
	if r.options.Beats != nil {
		r.workers.Go(r.keepLedger)
	}

	<-ctx.Done()
	// Under the lock, so that no worker is added once the wait has begun.
	r.mu.Lock()
	r.running = false
	r.stop()
	r.mu.Unlock()
	r.workers.Wait()
}

// Diagnostics describes every dependency, in the order of the specs. One that
// has no verdict yet shows its stored state, or else healthy.
func (r *Runner) Diagnostics() []status.Diagnostic {
	r.mu.Lock()
	defer r.mu.Unlock()
	diagnostics := make([]status.Diagnostic, len(r.monitors))
	for i, m := range r.monitors {
		diagnostics[i] = m.diagnosticLocked()
	}
	return diagnostics
}
