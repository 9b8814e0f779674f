package main

import (
	"context"
	"fmt"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/service"
)

// A sampleChange is a request that was made some time before the demo started.
type sampleChange struct {
	ago time.Duration
	// request is one that [sampleOperator.submit] takes.
	request any
}

const samplePostmortem = `## Summary
For 50 minutes, about **one API request in six** timed out in our European region. No data was lost.

## Cause
A routine failover left the new primary database with a tenth of the usual connection limit, so requests queued until they timed out.

## What we are changing
- Standbys now take their settings from the same source as the primary.
- We rehearse a failover under load every month.
- An alert fires when requests wait more than a second for a connection.`

func sampleChanges(now time.Time) []sampleChange {
	at := func(offset time.Duration) *string {
		return new(now.Add(offset).Truncate(time.Hour).Format(time.RFC3339))
	}
	update := func(stage, message string) service.IncidentUpdate {
		return service.IncidentUpdate{Status: stage, Message: message}
	}
	return []sampleChange{
		{80 * day, service.SaveTemplate{
			Name: "API errors", Title: "Elevated API error rates", Impact: "major", Components: []string{"api"},
			Message: "Some API requests are failing. We are looking into it, and will say more **within 30 minutes**.",
		}},

		{61 * day, service.OpenIncident{
			Title: "API requests time out in Europe", Impact: "major", Components: []string{"api", "database"},
			Message: "Some API requests from Europe are timing out. Other regions are not affected. We are looking into it.",
		}},
		{61*day - 18*time.Minute, update("identified", "A database is accepting too few connections after a failover. We are raising its limit.")},
		{61*day - 35*time.Minute, update("monitoring", "The fix is in place, and timeouts are falling. Failed requests are safe to retry.")},
		{61*day - 50*time.Minute, update("resolved", "Requests have been answered normally for 15 minutes. We will publish a postmortem this week.")},
		{58 * day, update("postmortem", samplePostmortem)},

		{34 * day, service.SetMaintenance{Reason: "We are upgrading our main database.", EstimatedEndAt: at(-34*day + 2*time.Hour)}},

		{19 * day, service.OpenIncident{
			Title: "Pages load slowly", Components: []string{"cache"}, Message: "Pages take a few seconds longer to load than usual. Nothing is failing.",
		}},
		{19*day - 40*time.Minute, update("monitoring", "We have replaced a faulty cache server. Pages will speed up as the new one fills.")},
		{19*day - 3*time.Hour, update("resolved", "Pages load at their usual speed again.")},

		{6 * day, service.OpenIncident{
			Title: "Withdrawals are on hold", Status: "identified", Impact: "major", Components: []string{"withdrawals"},
			Message: "Our banking partner is not confirming transfers, so we have paused withdrawals. **Your balance is safe**, and deposits still work.",
			Pause:   &service.IncidentPause{Scope: "withdrawals", Reason: "Our banking partner is not confirming transfers."},
		}},
		{6*day - 95*time.Minute, service.Resume{Scope: "withdrawals", Reason: "The partner has cleared its backlog."}},
		{6*day - 100*time.Minute, update("resolved", "Withdrawals are open again, and every transfer that was waiting has been confirmed.")},

		{2 * day, service.SetMaintenance{
			Reason: "We are moving payments to a new provider.", AffectedScopes: []string{"payments", "withdrawals"},
			ScheduledStartAt: at(3 * day), EstimatedEndAt: at(3*day + time.Hour),
		}},
		{25 * time.Minute, service.Degrade{
			ComponentID: "oracle", Reason: "Prices arrive up to a minute late. We are working with our data provider.",
			EstimatedRecoveryAt: at(2 * time.Hour),
		}},
	}
}

// A sampleOperator makes the sample changes.
type sampleOperator struct {
	service *service.Service
	caller  access.Caller
	// incidentID is that of the incident that was opened last, to which an update goes.
	incidentID string
}

func (o *sampleOperator) submit(ctx context.Context, request any) (err error) {
	switch request := request.(type) {
	case service.Request:
		_, err = o.service.Submit(ctx, o.caller, request)
	case service.TemplateRequest:
		_, err = o.service.WriteTemplate(ctx, o.caller, request, "")
	case service.IncidentUpdate:
		_, err = o.service.WriteIncident(ctx, o.caller, service.UpdateIncident{ID: o.incidentID, IncidentUpdate: request})
	case service.OpenIncident:
		var opened service.IncidentResult
		if opened, err = o.service.WriteIncident(ctx, o.caller, request); err == nil {
			o.incidentID = opened.ID
		}
	default:
		err = fmt.Errorf("%T is no request", request)
	}
	return err
}

// playSampleHistory makes the sample changes through the service, on a clock of its own.
func playSampleHistory(ctx context.Context, inst *installation) error {
	now := time.Now()
	clock := now.Add(-90 * day)

	options := inst.serviceOptions()
	options.Now, options.Publish = func() time.Time { return clock }, func(*status.Situation, uptime.Ledger) {}
	past := service.New(options)
	if err := past.Start(ctx); err != nil {
		return err
	}
	operator := sampleOperator{service: past, caller: access.Caller{Actor: access.Actor{ID: "demo", Name: demoOperator, Role: access.Admin}}}
	for _, sample := range sampleChanges(now) {
		clock = now.Add(-sample.ago)
		if err := operator.submit(ctx, sample.request); err != nil {
			return fmt.Errorf("make the sample history: %w", err)
		}
	}
	clock = now
	past.MarkAlive(ctx)
	return nil
}
