package e2e

import (
	"net/http"
	"net/http/httptest"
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
	console := p.openConsole()
	console.ClickLink("Notices")
	audit(console)
	reconfigure(subscribersCatalog + console.Text("#notice-setup"))

	visitor := browser.Start(t)
	visitor.SetJavaScript(false)
	visitor.Visit(p.url("/"))
	visitor.ClickLink("Subscribe to updates")
	visitor.Fill("#email", reader)
	visitor.Check(`[value="chosen"]`)
	visitor.Check(`[value="api"]`)
	visitor.ClickButton("Subscribe")
	visitor.WaitForText("Check your inbox")
	confirmation := inbox.Await(reader, 1).Token("/subscribe/confirm/")
	visitor.Visit(p.url("/subscribe/confirm/" + confirmation))
	visitor.WaitForText("Platform: API")
	visitor.ClickButton("Confirm the subscription")
	visitor.WaitForText("You are subscribed")

	// axe-core is a script, so the second subscriber has them.
	visitor.SetJavaScript(true)
	visitor.Visit(p.url("/subscribe"))
	visitor.Fill("#email", stayer)
	visitor.Check(`[value="chosen"]`)
	visitor.ClickButton("Subscribe")
	visitor.WaitForText("at least one")
	audit(visitor)
	visitor.Check(`[value="everything"]`)
	visitor.ClickButton("Subscribe")
	visitor.Visit(p.url("/subscribe/confirm/" + inbox.Await(stayer, 1).Token("/subscribe/confirm/")))
	audit(visitor)
	visitor.ClickButton("Confirm the subscription")
	visitor.Check(`[value="chosen"]`)
	visitor.Check(`[value="Platform"]`)
	visitor.ClickButton("Save")
	visitor.WaitForText("Your choice is saved")
	audit(visitor)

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

	console.Reload()
	console.ClickButton("Send a test to me")
	console.WaitForText("took a test mail")
	console.WaitForText("404")
	audit(console)

	reconfigure(subscribersCatalog)
	wantAnswer(t, "the form once email is removed", p.get("/subscribe"), http.StatusNotFound)
	visitor.Visit(p.url("/unsubscribe/" + last.Token("/unsubscribe/")))
	audit(visitor)
	visitor.ClickButton("Unsubscribe")
	visitor.WaitForText("You are unsubscribed")
	visitor.Visit(p.url("/subscription/" + last.Token("/subscription/")))
	visitor.WaitForText("This link no longer works")
	audit(visitor)
	wantNoText(t, "the log", p.log(), reader, stayer, confirmation, update.Token("/unsubscribe/"), last.Token("/unsubscribe/"))
}
