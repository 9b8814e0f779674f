package notify_test

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/markdown"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/notify"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
	"github.com/statusportal/portal/internal/testenv"
)

func TestMailSaysWhatThePageSays(t *testing.T) {
	t.Parallel()
	const title, message = "Q&A =?utf-8?q?x?= 支付 p99 > 2s", "**Fixed**\n\n- one\n- two\n\nSee [the notes](https://example.com/notes)."
	server := testenv.StartSMTP(t, testenv.SMTPOptions{})
	p := startPortal(t, through(server))
	address := p.enlist(1)[0]
	id := p.write(service.OpenIncident{Title: title, Message: message, Impact: "major", Components: []string{"api"}})

	got := server.Await(address, 1)
	want(t, "the subject", got.Subject, "[Acme] Investigating (partial outage): "+title)
	wantText(t, got.HTML, markdown.HTML(redact.New(redact.Known{}).RedactMarkdown(message)), "Q&amp;A", " IST")
	wantText(t, got.Text, title, "\nFixed\n", "one\n", "https://example.com/notes", "Impact: Partial outage\nAffects: Platform: API", " IST", baseURL+"/incidents/"+id)
	wantNoText(t, got.Text, "<", "**", "&amp;")

	token := got.Token(baseURL + "/subscription/")
	want(t, "List-Unsubscribe", got.Header.Get("List-Unsubscribe"), "<"+baseURL+"/unsubscribe/"+token+">")
	want(t, "List-Unsubscribe-Post", got.Header.Get("List-Unsubscribe-Post"), "List-Unsubscribe=One-Click")
	subscription, err := p.Subscription(t.Context(), token)
	must(t, err)
	want(t, "whose token it is", subscription.Address, address)
}

func TestMailShowsHowBadItIs(t *testing.T) {
	t.Parallel()
	const red, amber, green = `bgcolor="#bb2222"`, `bgcolor="#955600"`, `bgcolor="#147339"`
	server := testenv.StartSMTP(t, testenv.SMTPOptions{})
	p := startPortal(t, through(server))
	address := p.enlist(1)[0]
	id := p.open("Slow", "api")
	p.write(service.UpdateIncident{ID: id, IncidentUpdate: service.IncidentUpdate{Message: "Worse.", Impact: "critical"}})
	p.update(id, "resolved", "Over.")
	p.settle()

	mails := server.MailsTo(address)
	want(t, "the subjects", subjects(mails), []string{"[Acme] Investigating: Slow", "[Acme] Investigating (major outage): Slow", "[Acme] Resolved: Slow"})
	for i, colour := range []string{amber, red, green} {
		wantText(t, mails[i].HTML, colour)
	}
}

func TestABackDatedUpdateSaysHowThingsStand(t *testing.T) {
	t.Parallel()
	server := testenv.StartSMTP(t, testenv.SMTPOptions{})
	p := startPortal(t, through(server))
	address := p.enlist(1)[0]
	id := p.write(service.OpenIncident{Title: "Down", Message: "It was.", Impact: "critical", StartedAt: in(-3 * time.Hour), ResolvedAt: in(-time.Hour)})
	p.write(service.UpdateIncident{ID: id, IncidentUpdate: service.IncidentUpdate{Status: "identified", Message: "A disk.", At: in(-2 * time.Hour)}})
	want(t, "the subject", server.Await(address, 2).Subject, "[Acme] Resolved, with an earlier update: Down")
}

func TestSubscribersHearOfWhatTheyChose(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		server := testenv.StartSMTP(t, testenv.SMTPOptions{})
		p := newPortal(t, open, through(server))
		must(t, p.Enlist(t.Context(), []string{"all@example.test"}))
		must(t, p.Enlist(t.Context(), []string{"api@example.test"}, "api", "cache"))
		must(t, p.Enlist(t.Context(), []string{"defi@example.test"}, "defi"))

		p.update(p.open("Slow", "api", "cache"), "resolved", "Over.")
		p.open("Unclear")
		p.submit(service.Pause{Scope: "defi", Reason: "For operators alone"})
		p.openQuietly()
		must(t, p.Enlist(t.Context(), []string{"late@example.test"}))
		p.run().settle()

		everything := []string{"[Acme] Investigating: Slow", "[Acme] Resolved: Slow", "[Acme] Investigating: Unclear"}
		for address, wanted := range map[string][]string{"all": everything, "api": everything, "defi": everything[2:], "late": nil} {
			want(t, "the mail of "+address, subjects(server.MailsTo(address+"@example.test")), wanted)
		}
	})
}

func TestFanOutReachesEachOnceOverFewConnections(t *testing.T) {
	t.Parallel()
	for name, limit := range map[string]int{"any number": 0, "the server allows one": 1} {
		t.Run(name, func(t *testing.T) {
			server := testenv.StartSMTP(t, testenv.SMTPOptions{MaxConnections: limit})
			p := startPortal(t, through(server))
			addresses := p.enlist(200)
			p.open("Slow")
			p.settle()
			for _, address := range addresses {
				want(t, "the mails to "+address, len(server.MailsTo(address)), 1)
			}
			want(t, "the count of those sent", p.deliveries(store.DeliveryDone)[0].Sent, 200)
			if server.Connections() > 20 {
				t.Errorf("200 mails took %d connections", server.Connections())
			}
		})
	}
}

func TestRefusedAddressesDelayNoOthers(t *testing.T) {
	t.Parallel()
	const gone, busy = "reader0@example.test", "reader1@example.test"
	var isFree atomic.Bool
	server := testenv.StartSMTP(t, testenv.SMTPOptions{Answer: func(address string) int {
		if address == busy && !isFree.Load() {
			return 451
		}
		return map[string]int{gone: 550}[address]
	}})
	p := startPortal(t, through(server))
	last := p.enlist(10)[9]
	p.update(p.open("Slow"), "resolved", "Over.")

	server.Await(last, 2)
	isFree.Store(true)
	p.settle()
	want(t, "the mail that was put off", subjects(server.MailsTo(busy)), []string{"[Acme] Investigating: Slow", "[Acme] Resolved: Slow"})
	done := p.deliveries(store.DeliveryDone)
	first := done[len(done)-1]
	want(t, "sent, refused and deferred", []int{first.Sent, first.Refused, first.Deferred}, []int{8, 1, 1})
	wantText(t, first.Reason.String(), "550", "Recipient rejected")
	wantNoText(t, first.Reason.String(), "reader0")
}

func TestAServerThatPutsOffEveryMailIsWaitedFor(t *testing.T) {
	t.Parallel()
	var code atomic.Int64
	code.Store(451)
	server := testenv.StartSMTP(t, testenv.SMTPOptions{Answer: func(string) int { return int(code.Load()) }})
	p := startPortal(t, through(server))
	p.enlist(100)
	p.open("Slow")
	testenv.WaitUntil(t, "an attempt fails", func() bool { return p.deliveries("")[0].RetryAt != nil })
	want(t, "the deliveries", len(p.deliveries("")), 1)

	code.Store(0)
	p.settle()
	want(t, "the mails", server.Count(), 100)
}

func TestLeavingMidSendStopsTheMail(t *testing.T) {
	t.Parallel()
	server, reached, release := startHeldSMTP(t)
	p := startPortal(t, through(server))
	leaver := p.enlist(10)[8]
	p.open("Slow")

	<-reached
	err := p.RemoveSubscriber(t.Context(), admin, leaver)
	close(release)
	must(t, err)
	p.settle()
	want(t, "the mails in all, and to the leaver", []int{server.Count(), len(server.MailsTo(leaver))}, []int{9, 0})
}

func TestMailWaitsOutABadPassword(t *testing.T) {
	t.Parallel()
	server := testenv.StartSMTP(t, testenv.SMTPOptions{User: "portal", Password: "the right one"})
	signedIn := func(password string) config.Notices {
		notices := through(server)
		notices.Email.User, notices.Email.Password = "portal", config.NewSecret(password)
		return notices
	}
	p := startPortal(t, signedIn("the wrong one"))
	address := p.enlist(1)[0]
	p.open("Slow")
	testenv.WaitUntil(t, "an attempt fails", func() bool { return p.deliveries("")[0].RetryAt != nil })
	wantText(t, p.deliveries(store.DeliveryPending)[0].Reason.String(), "535")

	p.setup.Notices = signedIn("the right one")
	p.Reconfigure(t.Context(), p.setup)
	server.Await(address, 1)
}

func TestMailThatWasAllRefusedFailsAndCanBeRetried(t *testing.T) {
	t.Parallel()
	var code atomic.Int64
	code.Store(554)
	server := testenv.StartSMTP(t, testenv.SMTPOptions{Answer: func(string) int { return int(code.Load()) }})
	p := startPortal(t, through(server))
	p.enlist(3)
	p.open("Slow")
	p.settle()

	code.Store(0)
	must(t, p.Retry(t.Context(), admin, p.deliveries(store.DeliveryFailed)[0].ID))
	p.settle()
	want(t, "the mails", server.Count(), 3)
}

func TestTestMailGoesToTheCallerAlone(t *testing.T) {
	t.Parallel()
	server := testenv.StartSMTP(t, testenv.SMTPOptions{})
	p := startPortal(t, through(server))
	p.enlist(3)
	delivery, err := p.SendTest(t.Context(), admin, notify.Email)
	must(t, err)
	want(t, "the outcome", delivery.State, store.DeliveryDone)
	want(t, "the mails in all, and to the caller", []int{server.Count(), len(server.MailsTo(admin.Name))}, []int{1, 1})
	want(t, "the audit trail", p.audited(), []string{"notice.test"})
}

func TestSweepForgetsOldDeliveriesButNoPendingOne(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		p := newPortal(t, open, through(testenv.StartSMTP(t, testenv.SMTPOptions{})))
		p.enlist(1)
		p.open("Slow")
		for range 3 {
			_, err := p.SendTest(t.Context(), admin, notify.Email)
			must(t, err)
		}
		must(t, p.store.Update(t.Context(), func(tx *store.Tx) error { return tx.PruneDeliveries(time.Unix(0, 0), 2) }))
		must(t, p.Sweep(t.Context()))
		want(t, "how many are kept of those that are over", len(p.deliveries(store.DeliveryDone)), 2)

		p.ahead.Store(int64(31 * 24 * time.Hour))
		must(t, p.Sweep(t.Context()))
		left := p.deliveries("")
		want(t, "what is left", []any{len(left), left[0].Title}, []any{1, "Investigating: Slow"})
	})
}
