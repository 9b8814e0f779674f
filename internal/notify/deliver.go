package notify

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/notify/retry"
	"github.com/statusportal/portal/internal/store"
)

const (
	// maxAttempts take about an hour, for which one notice can hold up its channel.
	maxAttempts = 20
	// maxAge is how long mail is tried. A notice that has waited longer gets one attempt.
	maxAge = 24 * time.Hour
	// reloadLag is how long another replica may know a destination before this one does.
	reloadLag = time.Minute
)

// errOvertaken means that a second run of the same job has got further.
var errOvertaken = fault.New(fault.Conflict, "The delivery has moved on.")

// A run is one turn at a delivery.
type run struct {
	*Notifier

	plan   *plan
	notice *notice
	// stored is the delivery as the database has it, and delivery as it now stands.
	stored, delivery store.Delivery
}

func (n *Notifier) deliver(ctx context.Context, job deliveryJob) error {
	r := &run{Notifier: n, plan: n.plan.Load()}
	err := n.store.View(ctx, func(tx *store.Tx) error {
		delivery, err := tx.Delivery(job.ID)
		if err != nil || delivery == nil || delivery.State != store.DeliveryPending {
			return err
		}
		r.stored, r.delivery = *delivery, *delivery
		r.notice, err = loadNotice(tx, delivery.NoticeID)
		return err
	})
	if err != nil || r.notice == nil {
		return err
	}

	failure, err := r.attempt(ctx)
	switch {
	case err != nil:
	case failure != nil && errors.Is(ctx.Err(), context.Canceled):
		err = river.JobSnooze(0) // The portal is stopping, which is no fault of the receiver.
	default:
		err = r.conclude(ctx, failure)
	}
	if errors.Is(err, errOvertaken) {
		return nil
	}
	return err
}

// attempt returns why the receiver did not take the notice, or else an error of the portal's own.
func (r *run) attempt(ctx context.Context) (*retry.Failure, error) {
	destination := r.delivery.Destination
	if c, ok := r.plan.channel(destination); ok {
		return r.post(ctx, r.plan, c, r.notice)
	}
	if r.plan.relay != nil {
		if id, ok := rowOf(destination, requesterPrefix); ok {
			return r.mailRequester(ctx, id)
		}
		if id, ok := rowOf(destination, subscriberPrefix); ok {
			return r.mailSubscriber(ctx, id)
		}
		if destination == Email {
			return r.fanOut(ctx)
		}
	}
	return &retry.Failure{Reason: "The destination is no longer in portal.yaml.", IsFinal: r.age() > reloadLag}, nil
}

func (r *run) age() time.Duration { return r.now().Sub(r.delivery.QueuedAt) }

// conclude records an attempt. It ends the delivery and starts the next, or has the job wait.
func (r *run) conclude(ctx context.Context, failure *retry.Failure) error {
	d := &r.delivery
	d.Attempts++
	if failure != nil {
		d.Reason = r.redactor().Redact(failure.Reason)
	}
	_, isChannel := r.plan.channel(d.Destination)
	switch {
	case failure == nil:
		d.State = store.DeliveryDone
	case failure.IsFinal || r.age() > maxAge || (isChannel && d.Attempts >= maxAttempts):
		d.State = store.DeliveryFailed
		r.logger.Warn("a notice could not be delivered", "to", d.Name, "event", r.notice.Event, "cause", d.Reason.String())
	default:
		wait := failure.Wait(d.Attempts)
		if err := r.record(ctx, new(r.now().Add(wait)), nil); err != nil {
			return err
		}
		return river.JobSnooze(wait)
	}
	return r.record(ctx, nil, func(tx *store.Tx) error {
		if d.State == store.DeliveryDone && strings.HasPrefix(d.Destination, requesterPrefix) {
			// Strangers can cause these, and must not push the others out of the list.
			return tx.RemoveDelivery(d.ID)
		}
		return r.startNext(tx, d.Destination)
	})
}

// record stores the delivery together with what follows from it, also while the portal stops.
func (r *run) record(ctx context.Context, retryAt *time.Time, then func(*store.Tx) error) error {
	r.delivery.UpdatedAt, r.delivery.RetryAt = r.now(), retryAt
	err := r.store.Update(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		switch advanced, err := tx.AdvanceDelivery(r.stored, r.delivery); {
		case err != nil:
			return err
		case !advanced:
			return errOvertaken
		case then == nil:
			return nil
		}
		return then(tx)
	})
	r.stored = r.delivery
	return err
}
