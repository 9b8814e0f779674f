package notify_test

import (
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store/storetest"
	"github.com/statusportal/portal/internal/testenv"
)

// A listening portal has a webhook and a subscriber to everything, and sends once it is asked what they heard.
type listening struct {
	*portal

	server  *testenv.SMTP
	webhook *receiver
	address string
}

func newListening(t *testing.T) listening {
	t.Helper()
	l := listening{server: testenv.StartSMTP(t, testenv.SMTPOptions{}), webhook: newReceiver(t, nil)}
	l.portal = newPortal(t, storetest.SQLite(t), through(l.server, l.webhook.as(config.Webhook)))
	l.address = l.enlist(1)[0]
	return l
}

// pass sets the clock to each of these times from now. A write that changes nothing records what is due by then.
func (l listening) pass(times ...time.Duration) {
	l.tb.Helper()
	for _, ahead := range times {
		l.ahead.Store(int64(ahead))
		must(l.tb, l.RemindOfWhatIsDue(l.tb.Context(), l.submit(service.Resume{Scope: "defi"}).Facts))
	}
}

// heard returns the statuses in the subjects of the subscriber's mail.
func (l listening) heard() (statuses []string) {
	l.tb.Helper()
	l.run().settle()
	for _, subject := range subjects(l.server.MailsTo(l.address)) {
		status, _, _ := strings.Cut(strings.TrimPrefix(subject, "[Acme] Maintenance "), ":")
		statuses = append(statuses, status)
	}
	return statuses
}

// every returns a series whose occurrences last five minutes, the first in two hours.
func every(days int) service.SetSeries {
	first := time.Now().UTC().Add(2 * time.Hour)
	return service.SetSeries{
		Reason: "Backups", TimeZone: "UTC", Frequency: "daily", Interval: &days,
		FirstDate: new(first.Format(time.DateOnly)), StartTime: first.Format("15:04"), Duration: "5m",
	}
}

func TestSubscribersHearOfADailySeriesOnceAndThenOfChanges(t *testing.T) {
	t.Parallel()
	const day = 24 * time.Hour
	l := newListening(t)
	l.submit(every(1))
	l.pass(90*time.Minute, 2*time.Hour, 3*time.Hour)
	next := l.service.Situation().Facts.Windows[0].ID
	l.submit(service.MoveOccurrence{ID: next, ScheduledStartAt: in(day + 4*time.Hour)})
	l.pass(day+4*time.Hour, day+5*time.Hour)

	want(t, "the mail", l.heard(), []string{"scheduled", "updated", "started", "completed"})
	announcement := l.server.MailsTo(l.address)[0].Text
	wantText(t, announcement, "Repeats: Every day at")
	want(t, "how often the reason is said", strings.Count(announcement, "Backups"), 1)
	want(t, "the webhook's first events", l.webhook.events()[:5], []string{
		"maintenance.scheduled", "maintenance.reminder", "maintenance.started", "maintenance.completed", "maintenance.scheduled",
	})
}

func TestTheEndOfAWeeklyOccurrenceNamesTheNext(t *testing.T) {
	t.Parallel()
	l := newListening(t)
	l.submit(every(7))
	l.pass(90*time.Minute, 2*time.Hour, 3*time.Hour)
	want(t, "the mail", l.heard(), []string{"scheduled", "starts soon", "started", "completed"})
	wantText(t, l.server.Await(l.address, 4).Text, "Next start: ")
}

func TestSubscribersHearOfALockAroundACommandOnlyIfItLasts(t *testing.T) {
	t.Parallel()
	for lasts, wanted := range map[time.Duration][]string{4 * time.Minute: nil, 6 * time.Minute: {"started", "completed"}} {
		t.Run(lasts.String(), func(t *testing.T) {
			l := newListening(t)
			l.submit(service.SetMaintenance{Reason: "Deploy", Separate: true})
			l.pass(lasts)
			l.submit(service.ClearMaintenance{})
			want(t, "the mail", l.heard(), wanted)
			want(t, "the webhook's events", l.webhook.events(), []string{"maintenance.started", "maintenance.completed"})
		})
	}
}

func TestWhoeverWasToldHearsTheEnd(t *testing.T) {
	t.Parallel()
	server := testenv.StartSMTP(t, testenv.SMTPOptions{})
	p := startPortal(t, through(server))
	must(t, p.Enlist(t.Context(), []string{"defi@example.test"}, "defi"))
	for title, first := range map[string][]string{"Theirs": {"defi"}, "Unclear": nil, "Another's": {"cache"}} {
		id := p.open(title, first...)
		p.write(service.UpdateIncident{ID: id, IncidentUpdate: service.IncidentUpdate{Message: "It is the API.", Components: []string{"api"}}})
		p.update(id, "resolved", "Over.")
	}
	window := p.submit(service.SetMaintenance{Reason: "Upgrade", ScheduledStartAt: in(5 * time.Hour), AffectedScopes: []string{"defi"}}).Facts.Windows[0].ID
	p.submit(service.SetMaintenance{ID: &window, Reason: "Upgrade", AffectedScopes: []string{"payments"}})
	p.settle()

	heard := strings.Join(subjects(server.Mails()), "\n")
	wantText(t, heard, "Resolved: Theirs", "Resolved: Unclear", "Maintenance updated: Upgrade")
	wantNoText(t, heard, "Another's")
}
