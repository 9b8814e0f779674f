package client

import (
	"context"

	"github.com/statusportal/portal/domain/status"
)

// listenerBacklog is how many changes a callback can fall behind before it misses the oldest.
const listenerBacklog = 256

type listener chan status.StateChanged

// OnChange calls callback for each later change of the status, also one that
// leaves the state alone: the event status.state_changed. PreviousState is what
// this watcher held before.
//
// Each callback runs on a goroutine of its own, one change at a time and in
// order, so a slow one delays neither enforcement nor another. Calls end with
// the watcher or with stop, which does not wait for one that has begun.
func (w *Watcher) OnChange(callback func(status.StateChanged)) (stop func()) {
	changes := make(listener, listenerBacklog)
	w.mu.Lock()
	w.listeners[changes] = struct{}{}
	w.mu.Unlock()

	ctx, stop := context.WithCancel(context.Background())
	go func() {
		defer w.forget(changes)
		for {
			select {
			case change := <-changes:
				if ctx.Err() == nil {
					callback(change)
				}
			case <-ctx.Done():
				return
			case <-w.done:
				return
			}
		}
	}()
	return stop
}

func (w *Watcher) forget(changes listener) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.listeners, changes)
}

func (w *Watcher) announceLocked(previous status.State, view *status.PublicView) {
	change := view.Update(previous).Payload
	for changes := range w.listeners {
		if len(changes) == cap(changes) {
			select {
			case <-changes:
			default: // The callback has caught up meanwhile.
			}
		}
		// There is room, as only the holder of the lock sends.
		changes <- change
	}
}
