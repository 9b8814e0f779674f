package handlers_test

import (
	"net/mail"
	"net/url"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/testenv"
)

// A mailingPortal sends its mail to a server of the test's.
type mailingPortal struct {
	*portal

	inbox *testenv.SMTP
}

func newMailingPortal(t *testing.T, with setup) mailingPortal {
	t.Helper()
	inbox, configure := testenv.StartSMTP(t, testenv.SMTPOptions{}), with.configure
	with.configure = func(cfg *config.Config) {
		cfg.Notices.Email = &config.Email{Host: inbox.Host, Port: inbox.Port, From: mail.Address{Address: "status@portal.test"}}
		cfg.Catalog = &status.Catalog{Components: []status.Component{
			{ID: "site", Label: "Website"},
			{ID: "api", Label: "API", Group: "<Platform>"},
			{ID: "queue", Label: "Queue", Group: "<Platform>"},
		}}
		if configure != nil {
			configure(cfg)
		}
	}
	return mailingPortal{newPortal(t, with), inbox}
}

// askToSubscribe sends the form, and returns the path of the link in the mail that follows.
func (p mailingPortal) askToSubscribe(address string, choice url.Values) string {
	p.tb.Helper()
	before := len(p.inbox.MailsTo(address))
	form := p.do(request{path: p.site.Path("/subscribe")}).submission(p.tb, "Subscribe", choice, nil)
	form.form.Set("email", address)
	p.do(form).check(p.tb, want{status: 200, has: texts("Check your inbox", address)})
	return p.site.Path("/subscribe/confirm/" + p.inbox.Await(address, before+1).Token("/subscribe/confirm/"))
}

// subscribe asks and confirms for subscriberAddress, and returns the token.
func (p mailingPortal) subscribe(choice url.Values) string {
	p.tb.Helper()
	button := p.do(request{path: p.askToSubscribe(subscriberAddress, choice)}).submission(p.tb, "Confirm", nil, nil)
	next := p.do(button).check(p.tb, want{status: 303}).header.Get("Location")
	p.do(request{path: next}).check(p.tb, want{status: 200, has: texts("You are subscribed", subscriberAddress)})
	token, _, _ := strings.Cut(strings.TrimPrefix(next, p.site.Path("/subscription/")), "?")
	return token
}

func (p mailingPortal) wantSubscribers(count int64) {
	p.tb.Helper()
	counts, err := p.notifier.CountSubscribers(p.tb.Context())
	must(p.tb, err)
	if counts.Confirmed != count {
		p.tb.Errorf("there are %d subscribers, want %d", counts.Confirmed, count)
	}
}

func (p mailingPortal) wantComponents(token, ids string) {
	p.tb.Helper()
	subscription, err := p.notifier.Subscription(p.tb.Context(), token)
	must(p.tb, err)
	if got := strings.Join(subscription.Components, " "); got != ids {
		p.tb.Errorf("the subscriber hears of %q, want %q", got, ids)
	}
}
