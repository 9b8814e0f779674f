package notify_test

import (
	"slices"
	"testing"
	"time"

	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store/storetest"
	"github.com/statusportal/portal/internal/testenv"
)

func TestRemindersComeByThemselves(t *testing.T) {
	t.Parallel()
	server, webhook := testenv.StartSMTP(t, testenv.SMTPOptions{}), newReceiver(t, nil)
	p := startPortal(t, through(server, webhook.as(config.Webhook)))
	address := p.enlist(1)[0]
	p.submit(service.SetMaintenance{Reason: "Upgrade", ScheduledStartAt: in(time.Hour + 4*time.Second)})
	p.submit(service.Pause{Scope: "payments", Reason: "Checks", ExpiresAt: in(10*time.Minute + 4*time.Second)})
	p.submit(service.Pause{Scope: "defi", Reason: "Too short for a reminder", ExpiresAt: in(5 * time.Minute)})

	testenv.WaitUntil(t, "both reminders arrive", func() bool { return len(webhook.events()) >= 5 })
	p.settle()
	want(t, "the reminders", slices.Sorted(slices.Values(webhook.events()[3:])), []string{"lock.ending", "maintenance.reminder"})
	want(t, "the mail", subjects(server.MailsTo(address)), []string{"[Acme] Maintenance scheduled: Upgrade", "[Acme] Maintenance starts soon: Upgrade"})
}

func TestAReminderFiresOnceAndOnlyIfItHolds(t *testing.T) {
	t.Parallel()
	announce := service.SetMaintenance{Reason: "Upgrade", ScheduledStartAt: in(3 * time.Hour)}
	lock := service.SetMaintenance{Reason: "Upgrade", EstimatedEndAt: in(time.Hour)}
	pause := service.Pause{Scope: "defi", Reason: "Checks", ExpiresAt: in(time.Hour)}
	window := new("mw-2")
	for name, test := range map[string]struct {
		first, then service.Request
		late        time.Duration
		want        []string
	}{
		"announced":      {first: announce, want: []string{"maintenance.reminder"}},
		"moved":          {first: announce, then: service.SetMaintenance{ID: window, Reason: "Upgrade", ScheduledStartAt: in(4 * time.Hour)}},
		"cancelled":      {first: announce, then: service.ClearMaintenance{ID: window}},
		"long overdue":   {first: announce, late: 4 * time.Hour},
		"locked":         {first: lock, want: []string{"lock.ending"}},
		"lock extended":  {first: lock, then: service.Extend{WindowID: *window, Until: *in(2 * time.Hour)}},
		"paused":         {first: pause, want: []string{"lock.ending"}},
		"pause extended": {first: pause, then: service.Extend{Scope: "defi", Until: *in(2 * time.Hour)}},
		"resumed":        {first: pause, then: service.Resume{Scope: "defi"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPortal(t, storetest.SQLite(t), to(newReceiver(t, nil).as(config.Slack)))
			p.submit(test.first)
			reminders, err := p.Reminders(t.Context())
			must(t, err)
			if test.then != nil {
				p.submit(test.then)
			}
			p.ahead.Store(int64(test.late))
			before := len(p.deliveries(""))
			must(t, reminders[0]())
			must(t, reminders[0]())

			var events []string
			after := p.deliveries("")
			for _, delivery := range after[:len(after)-before] {
				events = append(events, delivery.Event)
			}
			want(t, "what was queued", events, test.want)
		})
	}
}
