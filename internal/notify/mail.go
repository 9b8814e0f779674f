package notify

import (
	"cmp"
	"context"
	"strings"

	"github.com/statusportal/portal/internal/notify/mailer"
	"github.com/statusportal/portal/internal/notify/retry"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/views"
)

// write returns a notice as a letter to one address.
func (n *Notifier) write(ctx context.Context, site *views.Site, notice *notice, mail views.Mail, to contact) (*mailer.Letter, error) {
	var page strings.Builder
	err := views.MailPage(site, mail).Render(ctx, &page)
	return &mailer.Letter{
		ID:      notice.ID + "." + n.keys.hash("message", notice.ID+to.address)[:16],
		To:      to.address,
		Subject: "[" + site.Title + "] " + mail.Headline(),
		Date:    notice.At,
		Text:    mail.PlainText(site),
		HTML:    page.String(),
	}, err
}

// letterTo returns nil if the subscriber has left. It asks the database just
// before each mail, so that leaving takes effect in the middle of a batch.
func (r *run) letterTo(ctx context.Context, subscriberID int64) (*mailer.Letter, error) {
	var subscriber *store.Subscriber
	err := r.store.Glance(ctx, func(tx *store.Tx) (err error) {
		subscriber, err = tx.Subscriber(subscriberID)
		return err
	})
	if err != nil || subscriber == nil {
		return nil, err
	}
	to, err := r.keys.open(subscriber.TokenHash, subscriber.Sealed)
	if err != nil {
		return nil, nil //nolint:nilerr // An address under a lost key is as good as gone, and must not stop the others.
	}
	site, mail := r.plan.Site, r.notice.mail()
	leave := views.MailLink{Label: "Unsubscribe", Route: views.UnsubscribeRoute + to.token}
	mail.Footnote = "You get this mail because you subscribed to " + site.Title + "."
	mail.Options = []views.MailLink{{Label: "Choose what you hear of", Route: views.SubscriptionRoute + to.token}, leave}
	letter, err := r.write(ctx, site, r.notice, mail, to)
	letter.UnsubscribeURL = site.URL(leave.Route)
	return letter, err
}

// mailSubscriber sends what the server put off during a fan-out.
func (r *run) mailSubscriber(ctx context.Context, id int64) (*retry.Failure, error) {
	letter, err := r.letterTo(ctx, id)
	if err != nil || letter == nil {
		return nil, err
	}
	return sendAlone(ctx, r.plan.relay, letter), nil
}

// mailRequester sends the link that confirms a request, unless that is closed or has expired.
func (r *run) mailRequester(ctx context.Context, id int64) (*retry.Failure, error) {
	var request *store.SubscriptionRequest
	err := r.store.View(ctx, func(tx *store.Tx) (err error) {
		request, err = tx.SubscriptionRequest(id, r.now())
		return err
	})
	if err != nil || request == nil || request.Sealed == nil {
		return nil, err
	}
	to, err := r.keys.open(request.TokenHash, request.Sealed)
	if err != nil {
		return retry.Final("The address was sealed with another key."), nil
	}
	r.notice.tell("Address", to.address)
	r.notice.tell("Updates on", views.Subscription{Components: request.Components}.Summary(r.plan.Catalog))
	mail := r.notice.mail()
	mail.Action = views.MailLink{Label: "Confirm the subscription", Route: views.ConfirmRoute + to.token}
	mail.Footnote = "If that was not you, ignore this mail, and nothing will change."
	letter, err := r.write(ctx, r.plan.Site, r.notice, mail, to)
	if err != nil {
		return nil, err
	}
	return sendAlone(ctx, r.plan.relay, letter), nil
}

func sendAlone(ctx context.Context, relay *mailer.Server, letter *mailer.Letter) *retry.Failure {
	line := relay.NewLine()
	defer line.Close()
	return cmp.Or(line.Send(ctx, *letter))
}
