package notify

import (
	"context"
	"encoding/base64"
	"strconv"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/store"
)

// A Channel is a destination as operators see it. It holds no URL.
type Channel struct {
	// ID is the Destination of its deliveries, and the same across reloads.
	ID   string
	Name string
	// Type is "webhook", "slack", "discord" or [Email].
	Type string
	// UsesOwnSecret reports a webhook that is signed with [Notifier.WebhookSecret].
	UsesOwnSecret bool
	// Pending and Failed count its deliveries.
	Pending, Failed int64
}

// Channels returns the subscribers' mail, if there is any, and then the channels of portal.yaml.
func (n *Notifier) Channels(ctx context.Context) ([]Channel, error) {
	var pending, failed map[string]int64
	err := n.store.View(ctx, func(tx *store.Tx) (err error) {
		if pending, err = countByChannel(tx, store.DeliveryPending); err == nil {
			failed, err = countByChannel(tx, store.DeliveryFailed)
		}
		return err
	})
	var channels []Channel
	p := n.plan.Load()
	if p.relay != nil {
		channels = append(channels, Channel{ID: Email, Name: "Subscribers", Type: Email})
	}
	for _, c := range p.channels {
		channels = append(channels, Channel{ID: c.id, Name: c.Name, Type: string(c.Type), UsesOwnSecret: c.Type == config.Webhook && !c.Secret.IsSet()})
	}
	for i, c := range channels {
		channels[i].Pending, channels[i].Failed = pending[c.ID], failed[c.ID]
	}
	return channels, err
}

func countByChannel(tx *store.Tx, state store.DeliveryState) (map[string]int64, error) {
	byDestination, err := tx.CountDeliveries(state)
	counts := map[string]int64{}
	for destination, count := range byDestination {
		counts[channelOf(destination)] += count
	}
	return counts, err
}

// WebhookSecret returns, to an ADMIN, the whsec_… secret of the webhooks that
// portal.yaml gives none, once the audit trail says who saw it.
func (n *Notifier) WebhookSecret(ctx context.Context, caller access.Caller) (string, error) {
	if err := caller.Require(access.Admin); err != nil {
		return "", err
	}
	key, err := n.ownWebhookKey(ctx)
	if err != nil {
		return "", err
	}
	shown := caller.Audit(n.now(), "notice.reveal", "", redact.Text{})
	if err := n.store.Update(ctx, func(tx *store.Tx) error { return tx.AppendAudit(shown) }); err != nil {
		return "", err
	}
	return config.WebhookSecretPrefix + base64.StdEncoding.EncodeToString(key), nil
}

// CountSubscribers returns how many hear of what.
func (n *Notifier) CountSubscribers(ctx context.Context) (counts store.SubscriberCounts, err error) {
	err = n.store.View(ctx, func(tx *store.Tx) error {
		counts, err = tx.CountSubscribers(n.now())
		return err
	})
	return counts, err
}

// Deliveries returns a page of those in one state, or of all if state is empty, newest first.
func (n *Notifier) Deliveries(ctx context.Context, state store.DeliveryState, page store.Page) (deliveries []store.Delivery, err error) {
	err = n.store.View(ctx, func(tx *store.Tx) error {
		deliveries, err = tx.Deliveries(state, page)
		return err
	})
	return deliveries, err
}

// Retry lets an ADMIN queue a failed delivery again under a new id. Mail goes
// on from where it stopped. Its errors are [fault.NotFound], and
// [fault.Conflict] for a delivery that has not failed or was a test.
func (n *Notifier) Retry(ctx context.Context, caller access.Caller, deliveryID int64) error {
	if err := caller.Require(access.Admin); err != nil {
		return err
	}
	return n.store.Update(ctx, func(tx *store.Tx) error {
		failed, err := tx.Delivery(deliveryID)
		switch {
		case err != nil:
			return err
		case failed == nil:
			return fault.New(fault.NotFound, "There is no such delivery. It may have been retried already.")
		case failed.State != store.DeliveryFailed:
			return fault.New(fault.Conflict, "Only a delivery that has failed can be retried.")
		case failed.Destination == Email && failed.LastSubscriber == 0:
			return fault.New(fault.Conflict, "A test mail cannot be retried. Send another test.")
		}
		again := store.Delivery{Destination: failed.Destination, Name: failed.Name, LastSubscriber: failed.LastSubscriber}
		if failed.Sent+failed.Deferred > 0 {
			again.Reached, again.Sent, again.Refused, again.Deferred = failed.Reached, failed.Sent, failed.Refused, failed.Deferred
		}
		if err := tx.RemoveDelivery(failed.ID); err != nil {
			return err
		}
		if err := n.enqueue(tx, failed.NoticeID, again); err != nil {
			return err
		}
		return tx.AppendAudit(caller.Audit(n.now(), "notice.retry", strconv.FormatInt(failed.ID, 10), n.redactor().Redact(failed.Name)))
	})
}

// RemoveSubscriber lets an ADMIN remove an address. Its errors are
// [fault.Invalid] for the field "email", and [fault.NotFound].
func (n *Notifier) RemoveSubscriber(ctx context.Context, caller access.Caller, address string) error {
	if err := caller.Require(access.Admin); err != nil {
		return err
	}
	address, err := parseAddress(address)
	if err != nil {
		return err
	}
	return n.store.Update(ctx, func(tx *store.Tx) error {
		if removed, err := tx.RemoveSubscriber(n.keys.addressHash(address)); err != nil {
			return err
		} else if !removed {
			return fault.New(fault.NotFound, "That address is not subscribed.")
		}
		return tx.AppendAudit(caller.Audit(n.now(), "subscriber.remove", "", redact.Text{}))
	})
}
