package notify

import (
	"context"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/notify/retry"
	"github.com/statusportal/portal/internal/store"
)

// trialTimeout leaves time to answer the request that asked for a test.
const trialTimeout = 15 * time.Second

// SendTest lets an ADMIN make one attempt at a channel, ahead of whatever
// waits for it, and returns the outcome: a refusal is a failed delivery, not an
// error. It takes up to 15 seconds. The test of [Email] goes to the caller's
// own address alone. An unknown channel gives [fault.NotFound].
func (n *Notifier) SendTest(ctx context.Context, caller access.Caller, channelID string) (store.Delivery, error) {
	if err := caller.Require(access.Admin); err != nil {
		return store.Delivery{}, err
	}
	if n.store.IsAway() {
		return store.Delivery{}, store.Unavailable(nil)
	}
	notice := testNotice(n.now())
	name, failure, err := n.try(ctx, caller, channelID, notice)
	if err != nil {
		return store.Delivery{}, err
	}
	delivery := store.Delivery{
		NoticeID: notice.ID, Event: notice.Event, Title: notice.Title, Destination: channelID, Name: name,
		State: store.DeliveryDone, Attempts: 1, QueuedAt: notice.At, UpdatedAt: n.now(),
	}
	if failure != nil {
		delivery.State, delivery.Reason = store.DeliveryFailed, n.redactor().Redact(failure.Reason)
	}
	err = n.store.Update(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		if _, err := notice.save(tx); err != nil {
			return err
		}
		if err := tx.AddDelivery(&delivery); err != nil {
			return err
		}
		return tx.AppendAudit(caller.Audit(notice.At, "notice.test", name, delivery.Reason))
	})
	return delivery, err
}

// try sends a notice now, and returns the name of its destination.
func (n *Notifier) try(ctx context.Context, caller access.Caller, channelID string, notice *notice) (string, *retry.Failure, error) {
	ctx, cancel := context.WithTimeout(ctx, trialTimeout)
	defer cancel()
	p := n.plan.Load()
	if c, ok := p.channel(channelID); ok {
		failure, err := n.post(ctx, p, c, notice)
		return c.Name, failure, err
	}
	if channelID != Email || p.relay == nil {
		return "", nil, fault.New(fault.NotFound, "There is no such channel in portal.yaml.")
	}
	address, err := parseAddress(caller.Name)
	if err != nil || !caller.IsOperator() {
		return "", nil, fault.New(fault.Invalid, "A test mail goes to your own address, so sign in as an operator who has one.")
	}
	mail := notice.mail()
	mail.Footnote = "No subscriber got this mail."
	letter, err := n.write(ctx, p.Site, notice, mail, contact{address: address})
	if err != nil {
		return "", nil, err
	}
	return "Email", sendAlone(ctx, p.relay, letter), nil
}
