package handlers_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/testenv"
)

const hookPath = "/hooks/only-in-the-file"

// withWebhook is the setup with one channel, which receive answers.
func withWebhook(t *testing.T, receive http.HandlerFunc) setup {
	t.Helper()
	receiver := httptest.NewServer(receive)
	t.Cleanup(receiver.Close)
	return setup{configure: func(cfg *config.Config) {
		cfg.Notices.Channels = []config.Channel{{Type: config.Webhook, Name: "<Pager>", URL: config.NewSecret(receiver.URL + hookPath)}}
	}}
}

// awaitPage returns a page once it has a text.
func (p *portal) awaitPage(sent request, text string) (page response) {
	p.tb.Helper()
	testenv.WaitUntil(p.tb, sent.path+" shows "+text, func() bool {
		page = p.do(sent)
		return page.contains(text)
	})
	return page
}

func TestNoticesPageSaysWhatToConfigure(t *testing.T) {
	t.Parallel()
	p := newPortal(t, setup{})
	page := p.do(request{path: "/console/notices", jar: p.signedIn(access.Maintainer)}).check(t, want{status: 200, lacks: texts("Deliveries")})
	if yaml := textOf(page.elements(t, "pre")[0]); !strings.Contains(yaml, "email:\n") || !strings.Contains(yaml, "notify:\n") {
		t.Errorf("the page offers\n%s", yaml)
	}
}

func TestFailedDeliveryIsFoundAndRetried(t *testing.T) {
	t.Parallel()
	var isMended atomic.Bool
	p := newPortal(t, withWebhook(t, func(w http.ResponseWriter, _ *http.Request) {
		if !isMended.Load() {
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	admin, maintainer := p.signedIn(access.Admin), p.signedIn(access.Maintainer)
	p.do(request{path: "/incidents", token: p.token(access.Admin), body: `{"title": "Slow & low", "message": "We are looking."}`}).check(t, want{status: 201})

	overview := p.awaitPage(request{path: "/console/notices", jar: maintainer}, "2 failed").check(t, want{
		status: 200, has: texts("&lt;Pager&gt;", "Slow &amp; low", "403"), lacks: texts(hookPath, "Retry", "Send a test", "signing secret"),
	})
	failures := request{path: overview.linkNamed(t, "See what failed"), jar: admin}
	isMended.Store(true)
	for range 2 {
		retry := p.do(failures).submission(t, "Retry", nil, admin)
		p.do(retry).check(t, want{status: 303, headers: headers{"Location": failures.path}})
	}
	p.do(failures).check(t, want{status: 200, has: texts("queued again", "No delivery has failed")})
	p.awaitPage(request{path: "/console/notices/pending", jar: admin}, "Nothing is waiting")
	p.do(request{path: "/console/notices", jar: admin}).check(t, want{status: 200, has: texts("Delivered"), lacks: texts("2 failed", "Retry")})
}

func TestShownSecretVerifiesATest(t *testing.T) {
	t.Parallel()
	var verifier atomic.Pointer[standardwebhooks.Webhook]
	p := newPortal(t, withWebhook(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if v := verifier.Load(); v == nil || v.Verify(body, r.Header) != nil {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	admin := p.signedIn(access.Admin)
	notices := request{path: "/console/notices", jar: admin}
	test := p.do(notices).check(t, want{status: 200, has: texts("Show the signing secret"), lacks: texts("whsec_")}).submission(t, "Send a test", nil, admin)
	p.do(test).check(t, want{status: 200, has: texts("The test of <bdi>&lt;Pager&gt;</bdi> failed", "401"), lacks: texts(hookPath, "Retry")})

	shown := p.do(request{method: http.MethodPost, path: "/console/notices/secret", jar: admin}).check(t, want{status: 200, headers: headers{"Cache-Control": "no-store"}})
	p.do(request{path: "/console/audit", jar: admin}).check(t, want{status: 200, has: texts("signing secret"), lacks: texts("whsec_")})
	webhook, err := standardwebhooks.NewWebhook(textOf(shown.elements(t, "pre")[0]))
	must(t, err)
	verifier.Store(webhook)
	p.do(test).check(t, want{status: 303})
	p.do(notices).check(t, want{status: 200, has: texts("&lt;Pager&gt; took the test")})
}

func TestFailuresArePaged(t *testing.T) {
	t.Parallel()
	p := newPortal(t, withWebhook(t, http.NotFound))
	admin := p.signedIn(access.Admin)
	test := p.do(request{path: "/console/notices", jar: admin}).submission(t, "Send a test", nil, admin)
	for range 51 {
		p.do(test)
	}
	older := p.do(request{path: "/console/notices/failed", jar: admin}).linkNamed(t, "Older")
	if !strings.HasPrefix(older, "/console/notices/failed?") {
		t.Fatalf("the older failures are at %q", older)
	}
	if rows := p.do(request{path: older, jar: admin}).elements(t, "li"); len(rows) != 1 {
		t.Errorf("the second page has %d rows, want 1", len(rows))
	}
}

func TestOperatorLooksAfterTheMail(t *testing.T) {
	t.Parallel()
	p := newMailingPortal(t, setup{})
	p.subscribe(url.Values{"about": {"chosen"}, "components": {"site"}})
	admin := p.signedIn(access.Admin)
	notices := request{path: "/console/notices", jar: admin}
	counted := func(name string, count int) string { return fmt.Sprintf("<dt>%s</dt><dd>%d</dd>", name, count) }
	page := p.do(notices).check(t, want{
		status: 200, lacks: texts(subscriberAddress, p.inbox.Host),
		has: texts("status@portal.test", counted("Subscribed", 1), counted("To everything", 0), counted("Website", 1)),
	})
	remove := page.submission(t, "Remove the address", url.Values{"email": {subscriberAddress}}, admin)
	p.run(t, []row{
		{"a test", page.submission(t, "Send a test to me", nil, admin), want{status: 303}},
		{"its result", notices, want{status: 200, has: texts("took a test mail for admin@example.com")}},
		{"a removal", remove, want{status: 303}},
		{"the same again", remove, want{status: 404, has: texts("not subscribed", counted("Subscribed", 0))}},
	})
	p.inbox.Await("admin@example.com", 1)

	must(t, p.store.Close())
	p.do(notices).check(t, want{status: 200, has: texts("cannot reach its database", "status@portal.test"), lacks: texts("Subscribed")})
}
