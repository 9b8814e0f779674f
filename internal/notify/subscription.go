package notify

import (
	"context"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/store"
)

// A Subscription is what an address hears of.
type Subscription struct {
	Address string
	// Components are ids, which the catalog may no longer have. None means all.
	Components []string
	// Token is the one in /subscription/{token} and /unsubscribe/{token}. It never changes.
	Token string
}

// Subscription returns the one that a token stands for, or a [fault.NotFound] error.
func (n *Notifier) Subscription(ctx context.Context, token string) (subscription Subscription, err error) {
	err = n.store.View(ctx, func(tx *store.Tx) error {
		subscriber, err := n.subscriber(tx, token)
		if err == nil {
			subscription, err = n.subscription(tx, subscriber)
		}
		return err
	})
	return subscription, err
}

// ChangeComponents replaces what a token's subscriber hears of; none means all.
// Its errors are [fault.NotFound], and [fault.Invalid] for the field "components".
func (n *Notifier) ChangeComponents(ctx context.Context, token string, components []string) error {
	components, err := checkComponents(n.plan.Load().Catalog, components)
	if err != nil {
		return err
	}
	// A stranger's guess never takes the writers' turn.
	if _, err := n.Subscription(ctx, token); err != nil {
		return err
	}
	return n.store.Update(ctx, func(tx *store.Tx) error {
		subscriber, err := n.subscriber(tx, token)
		if err != nil {
			return err
		}
		return tx.ChooseComponents(subscriber.ID, components)
	})
}

// Unsubscribe forgets a token's subscriber, who gets no more mail, also of a
// notice that is being sent. An unknown token is no error, so it can be repeated.
func (n *Notifier) Unsubscribe(ctx context.Context, token string) error {
	subscription, err := n.Subscription(ctx, token)
	if fault.CodeOf(err) == fault.NotFound {
		return nil
	} else if err != nil {
		return err
	}
	return n.store.Update(ctx, func(tx *store.Tx) error {
		_, err := tx.RemoveSubscriber(n.keys.addressHash(subscription.Address))
		return err
	})
}

func (n *Notifier) subscriber(tx *store.Tx, token string) (*store.Subscriber, error) {
	subscriber, err := tx.SubscriberByToken(n.keys.tokenHash(token))
	if err == nil && subscriber == nil {
		err = fault.New(fault.NotFound, "This link belongs to no subscription. It may have been ended already.")
	}
	return subscriber, err
}

func (n *Notifier) subscription(tx *store.Tx, subscriber *store.Subscriber) (Subscription, error) {
	known, err := n.keys.open(subscriber.TokenHash, subscriber.Sealed)
	if err != nil {
		return Subscription{}, err
	}
	components, err := tx.ChosenComponents(subscriber.ID)
	return Subscription{Address: known.address, Components: components, Token: known.token}, err
}
