package backup

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/notify"
	"github.com/statusportal/portal/internal/store"
)

func want[T any](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if diff := cmp.Diff(wanted, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func only[T any](t *testing.T, what string, all []T) T {
	t.Helper()
	if len(all) != 1 {
		t.Fatalf("%s = %+v, want one", what, all)
	}
	return all[0]
}

// wantSample checks all of the sample that outlives its key, and that the portal takes writes.
func (p *portal) wantSample(t *testing.T, known secrets) {
	p.wantStatus(t)
	p.wantIncidents(t)
	p.wantMachines(t)

	ctx := t.Context()
	want(t, "the operator", only(t, "operators", sure(p.auth.Users(ctx, host))(t)).Email, sampleOperator)
	want(t, "the token's name", sure(p.auth.Authenticate(ctx, known.Token))(t).Name, "deploys")
	audit := sure(p.auth.Audit(ctx, host, store.Page{Size: 100}))(t)
	want(t, "the first of the audit trail", audit[len(audit)-1].Action, "user.add")
	want(t, "the subscription", sure(p.notifier.Subscription(ctx, known.Subscriber))(t),
		notify.Subscription{Address: sampleReader, Components: []string{"api", "payments"}, Token: known.Subscriber})
	counts := sure(p.notifier.CountSubscribers(ctx))(t)
	counts.Unconfirmed = 0 // A new key ends those.
	want(t, "the subscribers", counts, store.SubscriberCounts{Confirmed: 1, ByComponent: map[string]int64{"api": 1, "payments": 1}})
	if !slices.Contains(p.events(t, ""), "incident.created") {
		t.Errorf("the deliveries are of %v, and not of the incident", p.events(t, ""))
	}
	// This finds the subscriber by the hash of the address, and adds to a table that numbers its rows.
	must(t, p.notifier.RemoveSubscriber(ctx, host, "reader@example.com"))
}

// wantSealed checks what only the sample's own key can read.
func (p *portal) wantSealed(t *testing.T, known secrets) {
	ctx := t.Context()
	sure(p.signIn(t, p.code(t, known.TOTP)))(t)
	sure(p.signIn(t, known.RecoveryCode))(t)
	want(t, "who is invited", sure(p.auth.Enrolment(ctx, known.Invitation))(t).Email, "support@acme.example")
	want(t, "the webhooks' secret", sure(p.notifier.WebhookSecret(ctx, host))(t), known.Webhook)
	want(t, "a repeated write is replayed", sure(p.service.SubmitOnce(ctx, host, samplePause, "the pause"))(t).Replayed, true)

	want(t, "who confirms", sure(p.notifier.Confirm(ctx, known.Confirmation))(t).Address, "undecided@example.com")
	must(t, p.Store.View(ctx, func(tx *store.Tx) error {
		if id := sure(tx.LastSubscriber())(t); id <= 2 {
			t.Errorf("a new subscriber got the id %d, which another has had", id)
		}
		return nil
	}))
}

func (p *portal) wantStatus(t *testing.T) {
	situation := p.service.Situation()
	facts := situation.Facts
	want(t, "the state", situation.Public.State, status.Degraded)
	pause := only(t, "pauses", facts.Pauses)
	want(t, "the pause's reason", pause.Reason.String(), sampleReason)
	want(t, "the pause's start", pause.ActivatedAt, sampleStart)
	want(t, "the degraded component", only(t, "degradations", facts.Degradations).Component, "defi")
	// The series has a window too, which comes later.
	window := only(t, "first windows", facts.Windows[:min(len(facts.Windows), 1)])
	want(t, "the window's start", window.StartsAt, sampleStart.Add(5*time.Hour).Truncate(time.Second))
	want(t, "the window blocks, and has started", []bool{window.Blocking, window.StartRecorded}, []bool{true, false})
	want(t, "the series", only(t, "series", facts.Series).Rule.Zone.String(), "Europe/Berlin")
	want(t, "the alert", only(t, "alerts", facts.Alerts).Name.String(), "QueueIsLong")
	only(t, "sightings", sure(p.service.FiringSightings(t.Context()))(t))
	want(t, "the dependency", facts.Health["redis"], status.Unavailable)
	want(t, "since when trading has uptime", p.uptime.Records["trading"].FirstSeen.Truncate(time.Second), sampleStart.Truncate(time.Second))

	last, triggers := status.Operational, []status.Trigger{}
	for _, entry := range slices.Backward(sure(p.service.History(t.Context(), store.Page{Size: 100}))(t)) {
		want(t, "the state before "+entry.Headline, entry.From, last)
		last, triggers = entry.To, append(triggers, entry.Trigger)
	}
	if !slices.Contains(triggers, status.PauseResumed) {
		t.Errorf("the history has %v, and no resumed pause", triggers)
	}
}

func (p *portal) wantIncidents(t *testing.T) {
	open := only(t, "open incidents", p.service.Situation().Facts.Incidents)
	whole := sure(p.service.Incident(t.Context(), open.ID))(t)
	want(t, "the incident", whole.Title.String(), "The API is slow")
	want(t, "its status", whole.Status, incident.Identified)
	var messages []string
	for _, update := range whole.Updates {
		messages = append(messages, update.Message.String())
	}
	want(t, "its updates", messages, []string{"A cache was cold.", "We are **looking** into it."})
	want(t, "the template", only(t, "templates", sure(p.service.Templates(t.Context()))(t)).Name.String(), "Slowness")
}

func (p *portal) wantMachines(t *testing.T) {
	want(t, "the last beat", sure(p.Store.LastBeats(t.Context()))(t)["cron"], sampleStart)
	must(t, p.Store.View(t.Context(), func(tx *store.Tx) error {
		want(t, "the level", only(t, "levels", sure(tx.LevelsAfter("payments", 0))(t)).Level, sigobserve.LevelBlocked)
		want(t, "the release", only(t, "releases", sure(tx.ReleasesAfter("payments", 0))(t)).At, sampleStart)
		return nil
	}))
}
