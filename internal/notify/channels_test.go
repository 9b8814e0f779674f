package notify_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
	"github.com/statusportal/portal/internal/testenv"
)

func TestWebhooksPassTheReferenceVerifier(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		given := "whsec_" + base64.StdEncoding.EncodeToString([]byte(strings.Repeat("s", 32)))
		withSecret, without := newReceiver(t, nil), newReceiver(t, nil)
		signed := withSecret.as(config.Webhook)
		signed.Secret = config.NewSecret(given)
		p := newPortal(t, open, to(signed, without.as(config.Webhook))).run()

		view := p.submit(service.Pause{Scope: "payments", Reason: "R&D <is> at work"}).Public
		p.settle()
		generated, err := p.WebhookSecret(t.Context(), admin)
		must(t, err)
		for secret, r := range map[string]*receiver{given: withSecret, generated: without} {
			verifier, err := standardwebhooks.NewWebhook(secret)
			must(t, err)
			calls := r.all()
			for _, got := range calls {
				must(t, verifier.Verify(got.body, got.header))
			}
			want(t, "the events", []string{calls[0].Type, calls[1].Type}, []string{"pause.activated", "status.state_changed"})
			push := calls[1].Data
			want(t, "the push", []any{push["previousState"], push["currentState"], push["publicStatus"].(map[string]any)["revision"]},
				[]any{"operational", "paused", float64(view.Revision)})
		}
		want(t, "the signatures that the hook saw", p.signatures.Load(), 4)
	})
}

func TestChannelsHearOfEverythingInOrder(t *testing.T) {
	t.Parallel()
	webhook, slack := newReceiver(t, nil), newReceiver(t, nil)
	p := startPortal(t, to(webhook.as(config.Webhook), slack.as(config.Slack)))

	p.service.ObserveHealth("orders-db", status.Unavailable)
	testenv.WaitUntil(t, "the verdict is told", func() bool { return len(webhook.events()) == 1 })
	id := p.open("Slow", "api")
	p.update(id, "monitoring", "Better.")
	p.update(id, "resolved", "Over.")
	p.submit(service.Pause{Scope: "defi", Reason: "Checks"})
	p.submit(service.Resume{Scope: "defi", Reason: "A private note"})
	window := p.submit(service.SetMaintenance{Reason: "Upgrade", ScheduledStartAt: in(5 * time.Hour)}).Facts.Windows[0].ID
	p.submit(service.SetMaintenance{ID: &window, Reason: "Upgrade", ScheduledStartAt: in(6 * time.Hour)})
	p.submit(service.ClearMaintenance{ID: &window})
	p.submit(service.SetMaintenance{Reason: "Now"})
	p.submit(service.ClearMaintenance{})
	p.settle()

	events := []string{
		"dependency.changed", "incident.created", "incident.updated", "incident.resolved", "pause.activated", "pause.resumed",
		"maintenance.scheduled", "maintenance.updated", "maintenance.cancelled", "maintenance.started", "maintenance.completed",
	}
	want(t, "the webhook's events", webhook.events(), events)
	want(t, "the webhook's calls, with a change of state for each", len(webhook.all()), 2*len(events))
	want(t, "Slack's messages", len(slack.all()), len(events))
	wantText(t, slack.all()[0].Text, "orders-db")
	wantText(t, slack.all()[1].Text, "Investigating: Slow\nWe are looking into it.", baseURL+"/incidents/"+id)
	wantNoText(t, slack.all()[5].Text, "private")
}

func TestRetriesKeepTheirIDAndHeedRetryAfter(t *testing.T) {
	t.Parallel()
	webhook := newReceiver(t, func(nth int, w http.ResponseWriter, _ *http.Request) {
		if nth == 1 {
			w.Header().Set("Retry-After", "2")
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	p := startPortal(t, to(webhook.as(config.Webhook)))
	p.update(p.open("Slow"), "resolved", "Over.")
	p.settle()

	calls := webhook.all()
	want(t, "the events", webhook.events(), []string{"incident.created", "incident.created", "incident.resolved"})
	want(t, "the retry's id and body", []string{calls[1].header.Get("Webhook-Id"), string(calls[1].body)},
		[]string{calls[0].header.Get("Webhook-Id"), string(calls[0].body)})
	if waited := calls[1].at.Sub(calls[0].at); waited < 2*time.Second {
		t.Errorf("the retry came after %v", waited)
	}
}

func TestARefusalEndsADeliveryUntilItIsRetried(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		slack := newReceiver(t, func(nth int, w http.ResponseWriter, _ *http.Request) {
			if nth == 1 {
				w.WriteHeader(http.StatusGone)
				fmt.Fprint(w, "channel_is_archived")
			}
		})
		p := newPortal(t, open, to(slack.as(config.Slack))).run()
		p.open("Slow")
		p.settle()
		failed := p.deliveries(store.DeliveryFailed)[0]
		wantText(t, failed.Reason.String(), "410 Gone (channel_is_archived)", "portal.yaml")
		channels, err := p.Channels(t.Context())
		must(t, err)
		want(t, "the channel's failures", channels[0].Failed, 1)

		maintainer := access.Caller{Actor: access.Actor{Role: access.Maintainer}}
		wantCode(t, "a maintainer's retry", p.Retry(t.Context(), maintainer, failed.ID), fault.Forbidden)
		must(t, p.Retry(t.Context(), admin, failed.ID))
		wantCode(t, "a second click", p.Retry(t.Context(), admin, failed.ID), fault.NotFound)
		p.settle()
		want(t, "the calls, and what is delivered", []int{len(slack.all()), len(p.deliveries(store.DeliveryDone))}, []int{2, 1})
		want(t, "the audit trail", p.audited(), []string{"notice.retry"})
	})
}

func TestADeadWebhookDelaysNoOther(t *testing.T) {
	t.Parallel()
	const notices = 70 // more than there are workers
	dead := newReceiver(t, func(_ int, _ http.ResponseWriter, request *http.Request) { <-request.Context().Done() })
	alive := newReceiver(t, nil)
	p := startPortal(t, to(dead.as(config.Webhook), alive.as(config.Slack)))
	for i := range notices {
		p.submit(service.Pause{Scope: "defi", Reason: "Round " + strconv.Itoa(i)})
	}
	testenv.WaitUntil(t, "the other channel has them all", func() bool { return len(alive.all()) == notices })
	for i, got := range alive.all() {
		wantText(t, got.Text, "Round "+strconv.Itoa(i)+"\n")
	}
	want(t, "what the dead one was sent", len(slices.Compact(dead.events())), 1)
}

func TestReloadKeepsIdentitiesAndSendsNothingAgain(t *testing.T) {
	t.Parallel()
	first, second, moved := newReceiver(t, nil), newReceiver(t, nil), newReceiver(t, nil)
	named := func(r *receiver) config.Channel {
		return config.Channel{Type: config.Slack, Name: "On call", URL: config.NewSecret(r.url)}
	}
	p := startPortal(t, to(first.as(config.Slack), named(second)))
	before, err := p.Channels(t.Context())
	must(t, err)
	p.open("Slow")
	p.settle()

	p.setup.Notices = to(named(moved), first.as(config.Slack))
	p.Reconfigure(t.Context(), p.setup)
	must(t, p.Sweep(t.Context()))
	p.settle()
	after, err := p.Channels(t.Context())
	must(t, err)
	slices.Reverse(after)
	want(t, "the channels", after, before)
	want(t, "the calls", []int{len(first.all()), len(second.all()), len(moved.all())}, []int{1, 1, 0})
}

func TestTwoReplicasSendEachNoticeOnce(t *testing.T) {
	t.Parallel()
	url, slack := testenv.PostgresDatabase(t), newReceiver(t, nil)
	open := func() *store.Store {
		db, err := store.OpenPostgres(url)
		must(t, err)
		t.Cleanup(func() { must(t, db.Close()) })
		must(t, db.Migrate(t.Context()))
		return db
	}
	replicas := []*portal{newPortal(t, open, to(slack.as(config.Slack))).run(), newPortal(t, open, to(slack.as(config.Slack))).run()}
	for i := range 20 {
		replicas[i%2].submit(service.Pause{Scope: "defi", Reason: "Round " + strconv.Itoa(i)})
	}
	replicas[0].settle()
	want(t, "the messages", len(slack.all()), 20)
	for i, got := range slack.all() {
		wantText(t, got.Text, "Round "+strconv.Itoa(i)+"\n")
	}
}
