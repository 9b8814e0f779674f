package probe

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/statusportal/portal/internal/wake"
)

const (
	ledgerTimeout = 5 * time.Second
	ledgerRetry   = 5 * time.Second
	// lastSaveTimeout is how long unsaved beats may hold a shutdown up.
	lastSaveTimeout = time.Second
)

// Beats keeps the time of each heartbeat's last beat and last grace, by dependency id.
type Beats interface {
	// LastBeats returns all that were saved.
	LastBeats(ctx context.Context) (map[string]time.Time, error)
	// SaveBeats keeps these, except where it has a later one.
	SaveBeats(ctx context.Context, beats map[string]time.Time) error
	// LastGraces returns the start of each grace that was saved.
	LastGraces(ctx context.Context) (map[string]time.Time, error)
	// SaveGraces keeps these, except where it has a later one.
	SaveGraces(ctx context.Context, graces map[string]time.Time) error
}

// A ledger is the work that waits for [Beats]. One goroutine does it, so a
// database that hangs holds up no verdict and gathers no crowd of writers.
type ledger struct {
	needsLoad bool
	// completeAt is a time up to which every replica's beats are known.
	completeAt time.Time
	unsaved    map[string]time.Time
	// attempted is closed after the next attempt to save what is now unsaved.
	attempted chan struct{}
}

func newLedger() ledger {
	return ledger{unsaved: map[string]time.Time{}, attempted: make(chan struct{})}
}

// ReloadBeats soon takes in the beats that other replicas have saved.
func (r *Runner) ReloadBeats() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if slices.ContainsFunc(r.monitors, (*monitor).isHeartbeat) {
		r.ledger.needsLoad = true
		wake.Nudge(r.ledgerWork)
	}
}

func (r *Runner) keepLedger() {
	var retry <-chan time.Time
	for r.ctx.Err() == nil {
		select {
		case <-r.ctx.Done():
			continue
		case <-r.ledgerWork:
		case <-retry:
		}
		ctx, cancel := context.WithTimeout(r.ctx, ledgerTimeout)
		err := errors.Join(r.saveBeats(ctx), r.loadBeats(ctx))
		cancel()
		if err == nil {
			retry = nil
			continue
		}
		if retry == nil && r.ctx.Err() == nil {
			r.warn("heartbeats are kept in memory until the database is back", err)
		}
		retry = time.After(ledgerRetry)
	}

	ctx, cancel := context.WithTimeout(context.Background(), lastSaveTimeout)
	defer cancel()
	if err := r.saveBeats(ctx); err != nil {
		r.warn("the latest heartbeats were not saved", err)
	}
}

func (r *Runner) warn(message string, err error) {
	r.options.Logger.Warn(message, "error", r.options.Redactor().Redact(err.Error()).String())
}

func (r *Runner) saveBeats(ctx context.Context) error {
	r.mu.Lock()
	beats, attempted := maps.Clone(r.ledger.unsaved), r.ledger.attempted
	r.ledger.attempted = make(chan struct{})
	r.mu.Unlock()
	defer close(attempted)

	if len(beats) == 0 {
		return nil
	}
	if err := r.options.Beats.SaveBeats(ctx, beats); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.ledger.unsaved, func(id string, at time.Time) bool { return at.Equal(beats[id]) })
	return nil
}

func (r *Runner) loadBeats(ctx context.Context) error {
	r.mu.Lock()
	needed := r.ledger.needsLoad
	r.ledger.needsLoad = false
	r.mu.Unlock()
	if !needed {
		return nil
	}

	err := r.reconcile(ctx)
	if err != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.ledger.needsLoad = true
	}
	return err
}

// reconcile takes in what is stored, and stores the graces that are granted in the light of it.
func (r *Runner) reconcile(ctx context.Context) error {
	began := time.Now()
	beats, err := r.options.Beats.LastBeats(ctx)
	if err != nil {
		return err
	}
	graces, err := r.options.Beats.LastGraces(ctx)
	if err != nil {
		return err
	}
	if granted := r.adopt(beats, graces, began); len(granted) > 0 {
		return r.options.Beats.SaveGraces(ctx, granted)
	}
	return nil
}

// adopt hands each heartbeat its stored times, and returns the graces that are not yet stored.
func (r *Runner) adopt(beats, graces map[string]time.Time, readAt time.Time) map[string]time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.duty.BeatsMayBeUnsaved {
		r.ledger.completeAt = readAt
	}
	granted := map[string]time.Time{}
	for id, m := range r.byID {
		if !m.isHeartbeat() {
			continue
		}
		m.lastBeat, m.lastGrace = advance(m.lastBeat, beats[id]), advance(m.lastGrace, graces[id])
		if from := m.countsFrom(m.spec.Interval); from.After(m.lastBeat) && from.After(graces[id]) {
			granted[id] = from
		}
		wake.Nudge(m.beaten)
	}
	return granted
}

// advance returns the later of two times. One from a clock that ran ahead must not put a deadline off.
func advance(known, stored time.Time) time.Time {
	if now := time.Now(); stored.After(now) {
		return now
	}
	if stored.After(known) {
		return stored
	}
	return known
}
