package notify_test

import (
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
	"github.com/statusportal/portal/internal/testenv"
)

// openIndiscreetly returns the correction of an incident that names two customers.
func (p *portal) openIndiscreetly() (id string, correct func()) {
	p.tb.Helper()
	opened, err := p.service.WriteIncident(p.tb.Context(), admin, service.OpenIncident{Title: "Bigcorp is down", Message: "So is **Megacorp**."})
	must(p.tb, err)
	return opened.ID, func() {
		p.write(service.CorrectIncident{ID: opened.ID, IncidentCorrection: service.IncidentCorrection{Title: new("One customer is down")}})
		p.write(service.CorrectUpdate{
			ID: opened.ID, UpdateID: opened.UpdateID, UpdateCorrection: service.UpdateCorrection{Message: new("So is **another**.")},
		})
	}
}

func TestQueuedNoticesTakeCorrectedWords(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		server, chat, hook := testenv.StartSMTP(t, testenv.SMTPOptions{}), newReceiver(t, nil), newReceiver(t, nil)
		p := newPortal(t, open, through(server, chat.as(config.Slack), hook.as(config.Webhook)))
		address := p.enlist(1)[0]
		id, correct := p.openIndiscreetly()
		p.update(id, "identified", "A disk.")
		p.write(service.OpenIncident{Title: "Slow", Message: "See [the other](" + baseURL + "/incidents/" + id + ")."})
		correct()
		p.run().settle()

		mails := server.MailsTo(address)
		want(t, "the subjects", subjects(mails),
			[]string{"[Acme] Investigating: One customer is down", "[Acme] Identified: One customer is down", "[Acme] Investigating: Slow"})
		wantText(t, mails[0].HTML, "<strong>another</strong>")
		wantText(t, mails[1].Text, "A disk.")
		wantNoText(t, mails[0].HTML+mails[0].Text, "corp")
		want(t, "the webhook's events", hook.events(), []string{"incident.created", "incident.updated", "incident.created"})
		for _, got := range append(chat.all(), hook.all()...) {
			if got.Type != "status.state_changed" {
				wantNoText(t, string(got.body), "corp")
			}
		}
		wantText(t, string(hook.all()[0].body), `"title":"One customer is down"`, `"message":"So is **another**."`)
		for _, delivery := range p.deliveries(store.DeliveryDone) {
			wantNoText(t, delivery.Title, "corp")
		}
	})
}

func TestACorrectionReachesMailThatIsUnderWay(t *testing.T) {
	t.Parallel()
	server, reached, release := startHeldSMTP(t)
	p := startPortal(t, through(server))
	p.enlist(100)
	_, correct := p.openIndiscreetly()

	<-reached
	correct()
	close(release)
	p.settle()
	var uncorrected int
	for _, mail := range server.Mails() {
		if strings.Contains(mail.Subject+mail.Text, "corp") {
			uncorrected++
		}
	}
	want(t, "the mails in all, and with the first words", []int{server.Count(), uncorrected}, []int{100, 64})
}

func TestQueuedNoticesTakeACorrectedImpactAndComponents(t *testing.T) {
	t.Parallel()
	server, hook := testenv.StartSMTP(t, testenv.SMTPOptions{}), newReceiver(t, nil)
	p := newPortal(t, storetest.SQLite(t), through(server, hook.as(config.Webhook)))
	must(t, p.Enlist(t.Context(), []string{"api@example.test"}, "api"))
	must(t, p.Enlist(t.Context(), []string{"cache@example.test"}, "cache"))
	id := p.write(service.OpenIncident{Title: "Down", Message: "All of it.", Impact: "critical", Components: []string{"api"}})
	p.write(service.UpdateIncident{ID: id, IncidentUpdate: service.IncidentUpdate{Message: "Less so.", Impact: "minor"}})
	p.write(service.CorrectIncident{ID: id, IncidentCorrection: service.IncidentCorrection{Impact: "minor", Components: []string{"cache"}}})
	p.run().settle()

	want(t, "the mail for the wrong component", len(server.MailsTo("api@example.test")), 0)
	mails := server.MailsTo("cache@example.test")
	want(t, "the subjects", subjects(mails), []string{"[Acme] Investigating: Down", "[Acme] Investigating: Down"})
	wantText(t, mails[0].Text, "Impact: Degraded\nAffects: Platform: Cache\nPosted: ")
	wantNoText(t, mails[0].Text+string(hook.all()[0].body), "outage", "critical", "API", `"api"`)
}

func TestANewTitleLeavesQueuedNoticesTheImpactOfTheirTime(t *testing.T) {
	t.Parallel()
	server := testenv.StartSMTP(t, testenv.SMTPOptions{})
	p := newPortal(t, storetest.SQLite(t), through(server))
	address := p.enlist(1)[0]
	id := p.open("Bigcorp is slow", "api")
	p.write(service.UpdateIncident{ID: id, IncidentUpdate: service.IncidentUpdate{Title: new("Errors"), Message: "Worse.", Impact: "critical"}})
	p.run().settle()
	want(t, "the subjects", subjects(server.MailsTo(address)), []string{"[Acme] Investigating: Errors", "[Acme] Investigating (major outage): Errors"})
}
