package notify

import (
	"context"
	"net/netip"
	"slices"
	"time"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/ratelimit"
	"github.com/statusportal/portal/internal/store"
)

// RequestLifetime is how long the link in a confirmation mail works.
const RequestLifetime = 24 * time.Hour

const (
	// requestsPerClient is how many one client may make at once, and in an hour.
	requestsPerClient = 10
	// requestsPerNetwork keeps one party with many addresses far from maxOpenRequests.
	requestsPerNetwork = 50
	// requestsPerMailbox counts those that have not expired, and maxOpenRequests those that are also unconfirmed.
	requestsPerMailbox = 3
	maxOpenRequests    = 10_000
)

// Subscribe mails a link to address, and changes nothing until that is followed.
// No components means all of them.
//
// It never looks at who is subscribed, and returns nil also when the mailbox
// has had enough mail for one day. Its errors are [fault.Invalid] for the
// field "email" or "components", [fault.RateLimited], [fault.Unavailable], and
// [fault.NotFound] if the portal sends no mail.
func (n *Notifier) Subscribe(ctx context.Context, client netip.Addr, address string, components []string) error {
	p, now := n.plan.Load(), n.now()
	if p.relay == nil {
		return fault.New(fault.NotFound, "This page takes no subscriptions.")
	}
	address, err := parseAddress(address)
	if err != nil {
		return err
	}
	if components, err = checkComponents(p.Catalog, components); err != nil {
		return err
	}
	if wait, allowed := n.visitors.Allow(client, now); !allowed {
		return tooManyRequests(wait)
	}
	if wait, allowed := n.networks.Allow(networkOf(client), now); !allowed {
		return tooManyRequests(wait)
	}

	request := store.SubscriptionRequest{
		AddressHash: n.keys.addressHash(address),
		MailboxHash: n.keys.hash("mailbox", mailbox(address)),
		Components:  components,
		ExpiresAt:   now.Add(RequestLifetime),
	}
	request.TokenHash, request.Sealed = n.keys.seal(newContact(address, confirmTokenPrefix))
	return n.store.Update(ctx, func(tx *store.Tx) error {
		if err := tx.PruneSubscriptionRequests(now); err != nil {
			return err
		}
		switch open, forMailbox, err := tx.CountSubscriptionRequests(request.MailboxHash); {
		case err != nil:
			return err
		case open >= maxOpenRequests:
			return tooManyRequests(time.Hour)
		case forMailbox >= requestsPerMailbox:
			return nil
		}
		if err := tx.AddSubscriptionRequest(&request); err != nil {
			return err
		}
		return n.publish(tx, confirmationNotice(now), []store.Delivery{toRequester(request.ID)})
	})
}

// networkOf returns the block that one party is commonly given: a /24, or a /48 of IPv6.
func networkOf(client netip.Addr) netip.Addr {
	bits := 48
	if client = client.Unmap(); client.Is4() {
		bits = 24
	}
	return netip.PrefixFrom(client, bits).Masked().Addr()
}

func hourly(requests int) *ratelimit.Requests {
	return ratelimit.NewRequests(float64(requests)/time.Hour.Seconds(), requests)
}

func tooManyRequests(wait time.Duration) error {
	return &fault.Error{Code: fault.RateLimited, Message: "There have been too many requests to subscribe. Try again later.", RetryAfter: wait}
}

// checkComponents returns the ids in order, and each once.
func checkComponents(catalog *status.Catalog, typed []string) ([]string, error) {
	var ids []string
	for _, id := range typed {
		component, ok := catalog.Component(status.NormalizeID(id))
		if !ok {
			return nil, fault.Field("components", "must be among those that the page shows")
		}
		ids = append(ids, component.ID)
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

// Request returns what the token of /subscribe/confirm/{token} would confirm,
// and changes nothing, as link scanners fetch that page. The result has no
// Token. A link that is unknown, used or expired gives [fault.NotFound].
func (n *Notifier) Request(ctx context.Context, token string) (wish Subscription, err error) {
	err = n.store.View(ctx, func(tx *store.Tx) error {
		wish, err = n.wish(tx, token)
		return err
	})
	return wish, err
}

// Confirm grants the request that a token stands for, once. For an address that
// is subscribed already, it replaces the components. It fails as [Notifier.Request] does.
func (n *Notifier) Confirm(ctx context.Context, token string) (subscription Subscription, err error) {
	// A stranger's guess never takes the writers' turn.
	if _, err := n.Request(ctx, token); err != nil {
		return Subscription{}, err
	}
	err = n.store.Update(ctx, func(tx *store.Tx) error {
		wish, err := n.wish(tx, token)
		if err != nil {
			return err
		}
		subscriber, err := n.enlist(tx, wish.Address)
		if err != nil {
			return err
		}
		if err := tx.ChooseComponents(subscriber.ID, wish.Components); err != nil {
			return err
		}
		if subscription, err = n.subscription(tx, subscriber); err != nil {
			return err
		}
		return tx.CloseSubscriptionRequests(subscriber.AddressHash)
	})
	return subscription, err
}

func (n *Notifier) wish(tx *store.Tx, token string) (Subscription, error) {
	request, err := tx.SubscriptionRequestByToken(n.keys.tokenHash(token), n.now())
	if err != nil {
		return Subscription{}, err
	}
	if request == nil || request.Sealed == nil {
		return Subscription{}, fault.New(fault.NotFound, "This link has been used or has expired. Subscribe again for a new one.")
	}
	requester, err := n.keys.open(request.TokenHash, request.Sealed)
	return Subscription{Address: requester.address, Components: request.Components}, err
}

// enlist returns the subscriber with an address, who is new if there was none.
func (n *Notifier) enlist(tx *store.Tx, address string) (*store.Subscriber, error) {
	hash := n.keys.addressHash(address)
	if subscriber, err := tx.SubscriberByAddress(hash); subscriber != nil || err != nil {
		return subscriber, err
	}
	subscriber := &store.Subscriber{AddressHash: hash, ConfirmedAt: n.now()}
	subscriber.TokenHash, subscriber.Sealed = n.keys.seal(newContact(address, manageTokenPrefix))
	return subscriber, tx.AddSubscriber(subscriber)
}
