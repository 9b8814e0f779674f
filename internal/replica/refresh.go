package replica

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/statusportal/portal/internal/store"
)

// refreshes are the requests to probe now. Each has a ticket, which is the database's time.
type refreshes struct {
	// asked is the last that this replica drew. It needs no lock.
	asked atomic.Int64
	// answered is the highest that it has probed for.
	answered    int64
	isAnswering bool
}

// Refresh has every dependency probed now, wherever that is done, and waits until the results are here.
func (r *Replica) Refresh(ctx context.Context) error {
	if current := r.roster.Load(); !current.isCurrent || len(current.members) == 1 {
		return r.options.Probes.Refresh(ctx)
	}
	ticket, err := r.drawTicket(ctx)
	if err != nil {
		return r.options.Probes.Refresh(ctx)
	}
	owes := func(member Member) bool { return member.Probes > 0 && member.RefreshAnswered < ticket }
	for {
		current := r.roster.Load()
		if !current.isCurrent {
			return r.options.Probes.Refresh(ctx)
		}
		if !slices.ContainsFunc(current.members, owes) {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-current.replaced:
		}
	}
}

func (r *Replica) drawTicket(ctx context.Context) (ticket int64, err error) {
	err = r.options.Store.View(ctx, func(tx *store.Tx) error {
		now, err := tx.Clock()
		ticket = now.UnixMicro()
		return err
	})
	for asked := r.refreshes.asked.Load(); err == nil && asked < ticket; asked = r.refreshes.asked.Load() {
		r.refreshes.asked.CompareAndSwap(asked, ticket)
	}
	r.Hurry()
	return ticket, err
}

// beginAnswer returns the ticket to probe for, if there is one and no refresh is running.
func (r *Replica) beginAnswer() (ticket int64, isOwed bool) {
	r.turn.Lock()
	defer r.turn.Unlock()
	ticket = lastTicket(r.Members())
	isOwed = ticket > r.refreshes.answered && !r.refreshes.isAnswering
	r.refreshes.isAnswering = r.refreshes.isAnswering || isOwed
	return ticket, isOwed
}

func (r *Replica) answer(ctx context.Context, ticket int64) {
	// It fails only as the portal stops.
	if r.options.Probes.Refresh(ctx) != nil {
		return
	}
	r.turn.Lock()
	defer r.turn.Unlock()
	r.refreshes.answered, r.refreshes.isAnswering = ticket, false
	r.Hurry()
}

func lastTicket(members []Member) (ticket int64) {
	for _, member := range members {
		ticket = max(ticket, member.RefreshAsked)
	}
	return ticket
}
