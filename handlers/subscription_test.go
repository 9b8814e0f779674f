package handlers_test

import (
	"fmt"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/notify"
)

const subscriberAddress = "reader@example.com"

func TestOnlyTheButtonConfirmsASubscription(t *testing.T) {
	t.Parallel()
	p := newMailingPortal(t, setup{})
	link := p.askToSubscribe(subscriberAddress, url.Values{"about": {"chosen"}, "components": {"api"}})
	p.run(t, []row{
		{"a scanner", request{method: http.MethodHead, path: link}, want{status: 200}},
		{"the page", request{path: link}, want{status: 200, has: texts(subscriberAddress, "&lt;Platform&gt;: API"), lacks: texts("Queue")}},
	})
	p.wantSubscribers(0)
	used := want{status: 404, has: texts("If you have confirmed already", "Subscribe again")}
	p.run(t, []row{
		{"the button", request{method: http.MethodPost, path: link}, want{status: 303}},
		{"the button again", request{method: http.MethodPost, path: link}, used},
		{"the page again", request{path: link}, used},
	})
	p.wantSubscribers(1)
}

func TestSubscribingTellsNothingOfAnAddress(t *testing.T) {
	t.Parallel()
	p := newMailingPortal(t, setup{})
	ask := request{path: "/subscribe", form: url.Values{"email": {subscriberAddress}}}
	unknown := p.do(ask).check(t, want{status: 200})
	p.inbox.Await(subscriberAddress, 1)
	p.subscribe(nil)
	// The last of these are past the mailbox's limit.
	for range 5 {
		if known := p.do(ask); fmt.Sprint(known) != fmt.Sprint(unknown) {
			t.Fatalf("a subscriber's address gets\n%v\nand another\n%v", known, unknown)
		}
	}
}

func TestSubscribeRefusals(t *testing.T) {
	t.Parallel()
	p := newMailingPortal(t, setup{})
	ask := func(query string) request {
		form, err := url.ParseQuery(query)
		must(t, err)
		return request{path: "/subscribe", form: form}
	}
	foreign := ask("email=a@example.com")
	foreign.headers = headers{"Sec-Fetch-Site": "cross-site"}
	p.run(t, []row{
		{"no address", ask(`email="><b>&about=chosen&components=api`), want{
			status: 422, has: texts("The address must be", `value="api" checked`, `value="chosen" checked`), lacks: texts("<b>"),
		}},
		{"nothing ticked", ask("email=a@example.com&about=chosen"), want{status: 422, has: texts("at least one", "a@example.com")}},
		{"an unknown component", ask("email=a@example.com&components=gone"), want{status: 422, has: texts("The components must be among")}},
		{"an unknown group", ask("email=a@example.com&groups=gone"), want{status: 422, has: texts("The components must be among")}},
		{"another site", foreign, want{status: 403, has: texts("another site")}},
	})

	for i := range 10 {
		p.do(ask(fmt.Sprintf("email=reader%d@example.com", i))).check(t, want{status: 200})
	}
	flood := p.do(ask("email=a@example.com")).check(t, want{status: 429, has: texts("too many requests", `value="a@example.com"`)})
	if flood.header.Get("Retry-After") == "" {
		t.Error("the refusal does not say when to try again")
	}
	p.inbox.Await("reader9@example.com", 1)
	if mails := p.inbox.MailsTo("a@example.com"); len(mails) > 0 {
		t.Errorf("a refused request sent %v", mails)
	}
}

func TestSubscriberChoosesAgain(t *testing.T) {
	t.Parallel()
	p := newMailingPortal(t, setup{})
	token := p.subscribe(url.Values{"about": {"chosen"}, "groups": {"<Platform>"}})
	p.wantComponents(token, "api queue")
	save := func(typed url.Values) response {
		return p.do(p.do(request{path: "/subscription/" + token}).submission(t, "Save", typed, nil))
	}
	for _, step := range []struct {
		typed  url.Values
		status int
		ids    string
	}{
		{nil, 303, "api queue"},
		{url.Values{"groups": nil}, 422, "api queue"},
		{url.Values{"groups": nil, "components": {"site", "queue"}}, 303, "queue site"},
		{nil, 303, "queue site"},
		{url.Values{"about": {"everything"}}, 303, ""},
	} {
		save(step.typed).check(t, want{status: step.status})
		p.wantComponents(token, step.ids)
	}

	page := p.do(request{path: save(nil).header.Get("Location")}).check(t, want{status: 200, has: texts("Your choice is saved")})
	p.do(page.submission(t, "Unsubscribe", nil, nil)).check(t, want{status: 200, has: texts("You are unsubscribed")})
	p.do(page.submission(t, "Save", nil, nil)).check(t, want{status: 404, has: texts("belongs to no subscription")})
}

func TestOneClickUnsubscribe(t *testing.T) {
	t.Parallel()
	var parts strings.Builder
	writer := multipart.NewWriter(&parts)
	must(t, writer.WriteField("List-Unsubscribe", "One-Click"))
	must(t, writer.Close())

	p := newMailingPortal(t, setup{})
	for kind, body := range map[string]string{
		"application/x-www-form-urlencoded": "List-Unsubscribe=One-Click",
		writer.FormDataContentType():        parts.String(),
	} {
		link := "/unsubscribe/" + p.subscribe(nil)
		p.do(request{path: link}).check(t, want{status: 200, has: texts(subscriberAddress)})
		p.wantSubscribers(1)
		click := request{path: link, body: body, headers: headers{"Content-Type": kind, "Origin": "https://mail.example", "Sec-Fetch-Site": "cross-site"}}
		for range 2 {
			p.do(click).check(t, want{status: 200, lacks: texts(subscriberAddress)})
			p.wantSubscribers(0)
		}
	}
}

func TestSubscribersLinksArePrivateAndKeepTheSubPath(t *testing.T) {
	t.Parallel()
	p := newMailingPortal(t, setup{base: "https://portal.test/status"})
	token := p.subscribe(nil)
	private := headers{"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Robots-Tag": "noindex", "Set-Cookie": ""}
	for path, code := range map[string]int{
		p.askToSubscribe("other@example.com", nil): 200,
		"/status/subscription/" + token:            200,
		"/status/unsubscribe/" + token:             200,
		"/status/subscribe/confirm/" + token:       404,
		"/status/subscription/unknown":             404,
		"/status/unsubscribe/unknown":              404,
	} {
		page := p.do(request{path: path}).check(t, want{status: code, headers: private})
		for _, address := range page.addresses(t, "a", "form", "link", "script") {
			if !strings.HasPrefix(address, "/status/") {
				t.Errorf("%s leads to %s", path, address)
			}
		}
	}
}

func TestSubscribersPagesWithoutTheDatabase(t *testing.T) {
	t.Parallel()
	p := newMailingPortal(t, setup{})
	token, confirmation := p.subscribe(nil), p.askToSubscribe("other@example.com", nil)
	must(t, p.store.Close())

	form := p.do(request{path: "/subscribe"}).check(t, want{status: 200, headers: headers{"Cache-Control": "public, max-age=5", "Set-Cookie": ""}})
	typed := url.Values{"email": {"new@example.com"}, "about": {"chosen"}, "components": {"queue"}}
	away := func(has ...string) want {
		return want{status: 503, has: append(has, "cannot reach its database"), headers: headers{"Retry-After": "5"}}
	}
	p.run(t, []row{
		{"the form again", request{path: "/subscribe", headers: headers{"If-None-Match": form.header.Get("ETag")}}, want{status: 304}},
		{"subscribing", request{path: "/subscribe", form: typed}, away(`value="new@example.com"`, `value="queue" checked`)},
		{"confirming", request{method: http.MethodPost, path: confirmation}, away(confirmation)},
		{"choosing", request{path: "/subscription/" + token, form: typed}, away(`value="queue" checked`)},
		{"leaving", request{method: http.MethodPost, path: "/unsubscribe/" + token}, away("/unsubscribe/" + token)},
	})
}

func TestSubscriberHearsThatAComponentIsGone(t *testing.T) {
	t.Parallel()
	p := newMailingPortal(t, setup{})
	token := p.subscribe(nil)
	// The subscriber chooses under an earlier catalog than the page is shown with.
	p.notifier.Reconfigure(t.Context(), notify.Setup{Site: p.site, Catalog: &status.Catalog{Components: []status.Component{{ID: "fax"}}}})
	must(t, p.notifier.ChangeComponents(t.Context(), token, texts("fax")))
	p.do(request{path: "/subscription/" + token}).check(t, want{status: 200, has: texts("no longer on this status page", `value="chosen" checked`)})
}

func TestManyComponentsAreFolded(t *testing.T) {
	t.Parallel()
	p := newMailingPortal(t, setup{configure: func(cfg *config.Config) {
		cfg.Catalog = new(status.Catalog)
		for i := range 500 {
			cfg.Catalog.Components = append(cfg.Catalog.Components, status.Component{ID: fmt.Sprint("c", i), Label: "Part", Group: fmt.Sprint("Region ", i/25)})
		}
	}})
	link := p.askToSubscribe(subscriberAddress, url.Values{"about": {"chosen"}, "groups": {"Region 3"}, "components": {"c499"}})
	p.do(request{path: link}).check(t, want{status: 200, has: texts("and 14 more")})
	page := p.do(request{path: p.do(request{method: http.MethodPost, path: link}).header.Get("Location")})
	var open []string
	for _, group := range page.elements(t, "details") {
		if attributesOf(group).Has("open") {
			open = append(open, textOf(elementsIn(group, "bdi")[0]))
		}
	}
	if got := strings.Join(open, ", "); got != "Region 3, Region 19" {
		t.Errorf("the open groups are %q, want those with a tick", got)
	}
}
