package status_test

import (
	"testing"

	"github.com/statusportal/portal/domain/status"
)

func TestJobGate(t *testing.T) {
	execute := status.JobDecision{Decision: "execute", BackoffMultiplier: 1}
	backOff := status.JobDecision{Decision: "execute_with_backoff", BackoffMultiplier: 2, DelayMs: 2000}
	deferFor := func(seconds int) status.JobDecision {
		return status.JobDecision{Decision: "defer", BackoffMultiplier: 1, RetryAfterSeconds: &seconds}
	}
	twoPauses := changes{pauseUntil("trading", minute(2)), pauseUntil("defi", minute(9))}
	tests := []struct {
		name  string
		setup changes
		job   status.Job
		scope string
		want  status.JobDecision
	}{
		{"operational", nil, status.Job{Type: "mail"}, "mail", execute},
		{"degraded", changes{degrade("api")}, status.Job{Type: "mail.send"}, "mail", backOff},
		{"maintenance", changes{openWindow()}, status.Job{Type: "mail.send"}, "mail", deferFor(300)},
		{"all paused", changes{pause("all")}, status.Job{Type: "mail.send"}, "mail", deferFor(60)},
		{"own scope paused", twoPauses, status.Job{Type: "Trading.orders.settle"}, "trading", deferFor(120)},
		{"own low-impact scope paused", changes{pause("defi")}, status.Job{Type: "defi"}, "defi", deferFor(60)},
		{"other scopes paused", twoPauses, status.Job{Type: "tradingview.sync"}, "tradingview", execute},
		{"explicit scope paused", twoPauses, status.Job{Type: "mail.send", Scope: " DeFi"}, "defi", deferFor(540)},
		{"explicit scope replaces the type", twoPauses, status.Job{Type: "trading.report", Scope: "oracle"}, "oracle", execute},
		{"recovery in maintenance", changes{openWindow()}, status.Job{Type: "fix", EssentialRecovery: true}, "fix", execute},
		{"recovery never backs off", changes{degrade("api")}, status.Job{Type: "fix", EssentialRecovery: true}, "fix", execute},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			gate := newPortal(t, tt.setup...).gate()
			got, err := gate.Job(tt.job, epoch)
			if err != nil || got.Reason == "" {
				t.Fatalf("reason %q, error %v", got.Reason, err)
			}
			want := tt.want
			want.JobType, want.ResolvedScope, want.State, want.Reason = tt.job.Type, tt.scope, gate.View().State, got.Reason
			equal(t, "decision", got, want)
		})
	}
}

func TestJobGateRefusesBadInput(t *testing.T) {
	for field, job := range map[string]status.Job{
		"jobType": {Type: " "},
		"scope":   {Type: "fix", Scope: "tradng", EssentialRecovery: true},
	} {
		_, err := newPortal(t).gate().Job(job, epoch)
		equal(t, "field at fault", fieldAtFault(err), field)
	}
}
