package probe

import (
	"context"
	"slices"
	"sync"

	"github.com/statusportal/portal/domain/fault"
)

// Refresh probes all that its [Duty] covers now, and waits for the results. They count like any
// others. Concurrent calls share one run, which goes on if ctx ends first.
func (r *Runner) Refresh(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-r.joinRefresh():
	case <-r.ctx.Done():
	}
	if r.ctx.Err() != nil {
		return fault.New(fault.Unavailable, "The portal is shutting down.")
	}
	return nil
}

// joinRefresh returns a channel that is closed when the run ends; nil once the Runner has stopped.
func (r *Runner) joinRefresh() <-chan struct{} {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.refreshed == nil && r.ctx.Err() == nil {
		r.refreshed = make(chan struct{})
		monitors := slices.DeleteFunc(slices.Clone(r.monitors), func(m *monitor) bool { return !m.isOwn })
		r.workers.Go(func() { r.refresh(monitors) })
	}
	return r.refreshed
}

func (r *Runner) refresh(monitors []*monitor) {
	// All at once: behind any limit, hung targets would hold the others up.
	var probes sync.WaitGroup
	for _, m := range monitors {
		if m.target != nil {
			probes.Go(func() { r.probe(m.ctx, m) })
		}
	}
	probes.Wait()

	r.mu.Lock()
	defer r.mu.Unlock()
	close(r.refreshed)
	r.refreshed = nil
}
