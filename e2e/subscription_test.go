package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/testenv"
	"github.com/statusportal/portal/internal/testenv/browser"
)

const subscribersCatalog = `components:
  - {id: site, label: Website}
  - {id: api, label: API, group: Platform}
  - {id: queue, label: Queue, group: Platform}
`

func TestVisitorSubscribesAndLeaves(t *testing.T) {
	t.Parallel()
	const reader, stayer = "reader@example.com", "stayer@example.com"
	inbox := testenv.StartSMTP(t, testenv.SMTPOptions{})
	refuser := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(refuser.Close)
	p := startPortal(t, configured(subscribersCatalog, "SMTP_URL="+inbox.URL(), "SLACK_URL="+refuser.URL+"/slack", "HOOK_URL="+refuser.URL+"/hook"))
	reconfigure := func(yaml string) { p.afterLogging(wasReloaded, func() { p.writeFile("portal.yaml", yaml) }) }
	announce := func(title, component string) {
		opened := p.asAdmin(http.MethodPost, "/incidents", fields{"title": title, "message": "We are **looking into it**.", "components": []string{component}})
		wantAnswer(t, "the incident", opened, http.StatusCreated)
	}

	// An operator pastes what the console offers.
	wantAnswer(t, "the form without email", p.get("/subscribe"), http.StatusNotFound)
	b := p.openConsole()
	// One check of each page is enough, in the scheme and at the width where most goes wrong.
	b.SetColorScheme(browser.Dark)
	b.SetViewport(browser.Phone)
	b.Visit(p.url("/console/notices"))
	b.CheckAccessibility()
	reconfigure(subscribersCatalog + b.Text("#notice-setup"))

	b.SetJavaScript(false)
	b.Visit(p.url("/"))
	b.ClickLink("Subscribe to updates")
	b.Fill("#email", reader)
	b.Check(`[value="chosen"]`)
	b.ClickButton("Subscribe")
	b.WaitForText("at least one")
	b.CheckAccessibility()
	b.Check(`[value="api"]`)
	b.ClickButton("Subscribe")
	b.WaitForText("Check your inbox")
	confirmation := inbox.Await(reader, 1).Token("/subscribe/confirm/")
	b.Visit(p.url("/subscribe/confirm/" + confirmation))
	b.WaitForText("Platform: API")
	b.CheckAccessibility()
	b.ClickButton("Confirm the subscription")
	b.WaitForText("You are subscribed")

	visitor := &session{portal: p, client: http.DefaultClient}
	wantAnswer(t, "a sign-up", visitor.post("/subscribe", url.Values{"email": {stayer}}), http.StatusOK)
	b.Visit(p.url("/subscribe/confirm/" + inbox.Await(stayer, 1).Token("/subscribe/confirm/")))
	b.ClickButton("Confirm the subscription")
	b.Check(`[value="chosen"]`)
	b.Check(`[value="Platform"]`)
	b.ClickButton("Save")
	b.WaitForText("Your choice is saved")
	b.CheckAccessibility()

	announce("The website is slow", "site")
	announce("Requests fail", "api")
	update := inbox.Await(reader, 2)
	wantText(t, "the first update", update.Subject, "Requests fail")

	click, err := http.NewRequestWithContext(t.Context(), http.MethodPost,
		strings.Trim(update.Header.Get("List-Unsubscribe"), "<>"), strings.NewReader(update.Header.Get("List-Unsubscribe-Post")))
	must(t, err)
	click.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	left, err := exchange(http.DefaultClient, click)
	must(t, err)
	wantAnswer(t, "the one click", left, http.StatusOK)

	// Notices go out in order, so the third is over once the fourth arrives.
	announce("Requests fail again", "api")
	announce("The queue is long", "queue")
	last := inbox.Await(stayer, 4)
	wantEqual(t, "the mails to the one who left", len(inbox.MailsTo(reader)), 2)

	b.Visit(p.url("/console/notices"))
	b.ClickButton("Send a test to me")
	b.WaitForText("took a test mail")
	b.WaitForText("404")
	b.CheckAccessibility()

	reconfigure(subscribersCatalog)
	wantAnswer(t, "the form once email is removed", p.get("/subscribe"), http.StatusNotFound)
	b.Visit(p.url("/unsubscribe/" + last.Token("/unsubscribe/")))
	b.CheckAccessibility()
	b.ClickButton("Unsubscribe")
	b.WaitForText("You are unsubscribed")
	b.Visit(p.url("/subscription/" + last.Token("/subscription/")))
	b.WaitForText("This link no longer works")
	b.CheckAccessibility()
	wantNoText(t, "the log", p.log(), reader, stayer, confirmation, update.Token("/unsubscribe/"), last.Token("/unsubscribe/"))
}
