package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/sigreport"
	"github.com/statusportal/portal/internal/config"
)

// A demoCaller is someone who has signatures checked by one of the demo's sources.
type demoCaller struct {
	name string
	// perSecond is its calls, and fails the share of them that ends in failure.
	perSecond int
	fails     float64
	failure   sigobserve.Outcome
	// began is how long before the demo it started to call; zero for always.
	began time.Duration
}

// A demoApplication stands in for a service that checks signatures, and reports them.
type demoApplication struct {
	source  config.Source
	callers []demoCaller
}

func demoApplications() []demoApplication {
	// Brisk, so that a visitor sees every level within a minute or two.
	policy := escalation.DefaultConfig()
	policy.Rate, policy.Burst, policy.MinSamples = 20, 40, 30
	policy.BlockDuration, policy.SoftDuration, policy.DeescalateAfter = 45*time.Second, time.Minute, time.Minute
	enforced := policy
	enforced.Mode = escalation.ModeEnforce

	const invalid, broken = sigobserve.OutcomeInvalid, sigobserve.OutcomeError
	return []demoApplication{
		{config.Source{Name: "payments", Network: "main", Channel: "eu", Namespace: "tokens", Policy: enforced}, []demoCaller{
			{name: "shop", perSecond: 14, fails: 0.01, failure: broken},
			{name: "wallet", perSecond: 10},
			{name: "forger", perSecond: 9, fails: 0.9, failure: invalid, began: 12 * time.Minute},
		}},
		{config.Source{Name: "trading", Network: "main", Channel: "us", Namespace: "orders", Policy: policy}, []demoCaller{
			{name: "broker", perSecond: 12},
			{name: "busy robot", perSecond: 35, began: 4 * time.Minute},
			{name: "stale key", perSecond: 4, fails: 0.6, failure: invalid, began: 27 * time.Minute},
		}},
	}
}

func demoEscalation() config.Escalation {
	sources := map[string]config.Source{}
	for _, application := range demoApplications() {
		sources[application.source.Name] = application.source
	}
	return config.Escalation{Given: sources}
}

// calls returns the caller's events in the second from start.
func (c demoCaller) calls(start time.Time, principal string) []sigreport.Event {
	swell := 0.85 + 0.15*math.Sin(float64(start.Unix())/400)
	events := make([]sigreport.Event, int(float64(c.perSecond)*swell+rand.Float64())) //nolint:gosec // Sample traffic is no secret.
	for i := range events {
		events[i] = sigreport.Event{
			Op: sigobserve.OpVerify, Principal: principal, Role: sigobserve.RoleOwner, Outcome: sigobserve.OutcomeOK,
			DurationMs: 0.07, Metered: true, Time: start.Add(time.Duration(i) * time.Second / time.Duration(len(events))),
		}
		if rand.Float64() < c.fails { //nolint:gosec // As above.
			events[i].Outcome = c.failure
		}
	}
	return events
}

// demoTraffic reports the applications' events to the demo's own listener.
type demoTraffic struct {
	baseURL, token string
}

// play fills in the last hour, and then reports each second until ctx ends.
func (t demoTraffic) play(ctx context.Context) error {
	// The last seconds before the start have principals, so that the page opens with someone on it.
	const attributed = 15 * time.Second
	began, applications := time.Now(), demoApplications()
	for from := began.Add(-time.Hour); ; {
		// A minute's events fit into one batch.
		seconds := min(int(time.Since(from)/time.Second), 60)
		for _, application := range applications {
			blocked, err := t.blocked(ctx, application.source)
			if err != nil {
				return err
			}
			batch := sigreport.Batch{Source: application.source.Name, Events: []sigreport.Event{}}
			for second := range seconds {
				at := from.Add(time.Duration(second) * time.Second)
				batch.Events = append(batch.Events, application.calls(at, began.Sub(at), began.Sub(at) <= attributed, blocked)...)
			}
			if err := t.call(ctx, http.MethodPost, "/signature-events", batch, new(any)); err != nil {
				return err
			}
		}
		from = from.Add(time.Duration(seconds) * time.Second)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Until(from.Add(time.Second))):
		}
	}
}

// calls returns the events of one second, some time ago. Without principals they are charted, and not judged.
func (a demoApplication) calls(at time.Time, ago time.Duration, withPrincipals bool, blocked []string) (events []sigreport.Event) {
	for _, caller := range a.callers {
		if caller.began > 0 && ago > caller.began {
			continue
		}
		var principal string
		if withPrincipals {
			principal = sigobserve.Principal([]byte(caller.name))
		}
		for _, event := range caller.calls(at, principal) {
			if slices.Contains(blocked, principal) {
				event.Outcome, event.Metered = sigobserve.OutcomeThrottled, false
			}
			events = append(events, event)
		}
	}
	return events
}

// blocked returns the principals whom an application's gate would refuse.
func (t demoTraffic) blocked(ctx context.Context, source config.Source) (principals []string, err error) {
	var standings []sigreport.Standing
	if source.Policy.Mode == escalation.ModeEnforce {
		err = t.call(ctx, http.MethodGet, "/escalation/principals?source="+source.Name, nil, &standings)
	}
	for _, standing := range standings {
		if standing.Level == sigobserve.LevelBlocked {
			principals = append(principals, standing.Principal)
		}
	}
	return principals, err
}

func (t demoTraffic) call(ctx context.Context, method, route string, body, answer any) error {
	var content bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&content).Encode(body); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, t.baseURL+route, &content)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+t.token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s %s: %s", method, route, response.Status)
	}
	return json.NewDecoder(response.Body).Decode(answer)
}

// withoutSignatureLog keeps the sample forgeries from scrolling the demo's sign-in off the screen.
type withoutSignatureLog struct{ slog.Handler }

// WithAttrs silences the logger of each source.
func (h withoutSignatureLog) WithAttrs(attrs []slog.Attr) slog.Handler {
	if slices.ContainsFunc(attrs, func(attr slog.Attr) bool { return attr.Key == "logger" }) {
		return slog.DiscardHandler
	}
	return withoutSignatureLog{h.Handler.WithAttrs(attrs)}
}
