package backup

import (
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/sigreport"
	"github.com/statusportal/portal/internal/notify"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store"
)

// secrets are what the people of the sample hold, and the database does not give away.
type secrets struct {
	Key, TOTP, RecoveryCode, Session, Token, Invitation, Subscriber, Confirmation, Webhook string
}

var samplePause = service.Pause{Scope: "oracle", Reason: sampleReason}

// makeSample puts something in every table. Fixtures were made with it, so it is only ever added to.
func makeSample(tb testing.TB, db *store.Store) (*portal, secrets) {
	tb.Helper()
	p, known := start(tb, db, sampleKey, sampleStart), secrets{Key: sampleKey}
	p.addOperators(tb, &known)
	p.addSubscribers(tb, &known)
	p.addStatus(tb)
	p.addIncidents(tb)
	p.addMachines(tb)
	return p, known
}

func (p *portal) addOperators(tb testing.TB, known *secrets) {
	tb.Helper()
	ctx := tb.Context()
	factor := sure(p.auth.AddUser(ctx, host, sampleOperator, access.Admin, samplePassword))(tb)
	known.TOTP, known.RecoveryCode = factor.Key.Secret, factor.RecoveryCodes[0]
	known.Session = sure(p.signIn(tb, p.code(tb, known.TOTP)))(tb)
	known.Invitation = sure(p.auth.Invite(ctx, host, "support@acme.example", access.Maintainer))(tb)
	known.Webhook = sure(p.notifier.WebhookSecret(ctx, host))(tb)
	var err error
	_, known.Token, err = p.auth.CreateToken(ctx, host, "deploys", access.Admin, 0)
	must(tb, err)
}

func (p *portal) addSubscribers(tb testing.TB, known *secrets) {
	tb.Helper()
	var requests int64
	ask := func(address string, components ...string) (token string) {
		must(tb, p.notifier.Subscribe(tb.Context(), netip.MustParseAddr("192.0.2.1"), address, components))
		requests++
		must(tb, p.Store.View(tb.Context(), func(tx *store.Tx) (err error) {
			request := sure(tx.SubscriptionRequest(requests, p.now))(tb)
			_, token, err = notify.NewContacts(p.Vault).Open(request.TokenHash, request.Sealed)
			return err
		}))
		return token
	}
	known.Subscriber = sure(p.notifier.Confirm(tb.Context(), ask(sampleReader, "api", "payments")))(tb).Token
	// The highest id is then one that no row has.
	left := sure(p.notifier.Confirm(tb.Context(), ask("gone@example.com")))(tb)
	must(tb, p.notifier.Unsubscribe(tb.Context(), left.Token))
	known.Confirmation = ask("undecided@example.com")
}

func (p *portal) addStatus(tb testing.TB) {
	tb.Helper()
	ctx := tb.Context()
	in := func(wait time.Duration) *string { return new(sampleStart.Add(wait).Format(time.RFC3339)) }
	sure(p.service.SubmitOnce(ctx, host, samplePause, "the pause"))(tb)
	for _, request := range []service.Request{
		service.Pause{Scope: "trading", Reason: "A short break."},
		service.Resume{Scope: "trading"},
		service.Degrade{ComponentID: "defi", Reason: "Quotes are slow."},
		service.SetMaintenance{Reason: "A database upgrade.", ScheduledStartAt: in(5 * time.Hour), EstimatedEndAt: in(6 * time.Hour)},
		service.SetSeries{
			Reason: "Weekly upkeep.", TimeZone: "Europe/Berlin", Frequency: "weekly", Weekdays: []string{"Tue"},
			StartTime: "03:00", Duration: "2h", FirstDate: new("2027-09-07"),
		},
	} {
		p.now = p.now.Add(time.Minute)
		sure(p.service.Submit(ctx, host, request))(tb)
	}
	alert := service.IncomingAlert{Labels: map[string]string{"alertname": "QueueIsLong", "component": "withdrawals", "severity": "warning"}}
	sure(p.service.ReceiveAlerts(ctx, host, []service.IncomingAlert{alert}))(tb)
	p.loseRedis(tb)
}

func (p *portal) addIncidents(tb testing.TB) {
	tb.Helper()
	ctx := tb.Context()
	opened := sure(p.service.WriteIncident(ctx, host, service.OpenIncident{
		Title: "The API is slow", Message: "We are **looking** into it.", Status: "investigating", Impact: "minor", Components: []string{"api"},
	}))(tb)
	p.now = p.now.Add(time.Minute)
	update := service.IncidentUpdate{Message: "A cache was cold.", Status: "identified"}
	sure(p.service.WriteIncident(ctx, host, service.UpdateIncident{ID: opened.ID, IncidentUpdate: update}))(tb)
	sure(p.service.WriteTemplate(ctx, host, service.SaveTemplate{Name: "Slowness", Title: "Something is slow"}, ""))(tb)
}

func (p *portal) addMachines(tb testing.TB) {
	tb.Helper()
	ctx := tb.Context()
	must(tb, p.Store.SaveBeats(ctx, map[string]time.Time{"cron": sampleStart}))
	must(tb, p.Store.SaveGraces(ctx, map[string]time.Time{"cron": sampleStart}))
	blocked := escalation.Standing{
		Principal: strings.Repeat("a", 64), Level: sigobserve.LevelBlocked, Reason: sigobserve.ReasonRate,
		Since: sampleStart, Until: sampleStart.Add(24 * time.Hour),
	}
	must(tb, p.Store.Update(ctx, func(tx *store.Tx) error {
		must(tb, tx.SaveLevels("payments", []escalation.Standing{blocked}, 1))
		must(tb, tx.AddTransitions("payments", []escalation.Transition{{Standing: blocked, Previous: sigobserve.LevelSoft}}))
		return tx.AddRelease("payments", sigreport.Release{Principal: strings.Repeat("b", 64), At: sampleStart}, 2)
	}))
}
