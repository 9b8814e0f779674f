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
	ago     time.Duration
	request service.Request
}

func sampleChanges(now time.Time) []sampleChange {
	at := func(offset time.Duration) *string {
		return new(now.Add(offset).Truncate(time.Hour).Format(time.RFC3339))
	}
	return []sampleChange{
		{61 * day, service.Degrade{ComponentID: "api", Impact: "partial_outage", Reason: "Some requests time out in one region."}},
		{61*day - 50*time.Minute, service.ClearDegradation{ComponentID: "api", Reason: "Traffic moved back after the failover."}},
		{34 * day, service.SetMaintenance{Reason: "We are upgrading our main database.", EstimatedEndAt: at(-34*day + 2*time.Hour)}},
		{19 * day, service.Degrade{ComponentID: "cache", Reason: "Pages load more slowly than usual."}},
		{19*day - 3*time.Hour, service.ClearDegradation{ComponentID: "cache"}},
		{6 * day, service.Pause{Scope: "withdrawals", Reason: "Our banking partner is not confirming transfers."}},
		{6*day - 95*time.Minute, service.Resume{Scope: "withdrawals", Reason: "The partner has cleared its backlog."}},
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
	caller := access.Caller{Actor: access.Actor{ID: "demo", Name: demoOperator, Role: access.Admin}}
	for _, sample := range sampleChanges(now) {
		clock = now.Add(-sample.ago)
		if _, err := past.Submit(ctx, caller, sample.request); err != nil {
			return fmt.Errorf("make the sample history: %w", err)
		}
	}
	clock = now
	past.MarkAlive(ctx)
	return nil
}
