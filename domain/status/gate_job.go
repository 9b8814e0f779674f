package status

import (
	"cmp"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/fault"
)

// How jobs back off while the system is degraded.
const (
	backoffMultiplier = 2
	backoffDelay      = 2 * time.Second
)

// A Job is what the job gate judges.
type Job struct {
	Type string `json:"jobType"`
	// Scope, if empty, is Type up to its first dot.
	Scope string `json:"scope,omitempty"`
	// EssentialRecovery jobs repair the system, and so run whatever its state.
	EssentialRecovery bool `json:"isEssentialRecovery,omitempty"`
}

// A JobAction is what a worker does with a job.
type JobAction string

// The actions. A deferral spends none of the job's retries.
const (
	Execute            JobAction = "execute"
	ExecuteWithBackoff JobAction = "execute_with_backoff"
	Defer              JobAction = "defer"
)

// A JobDecision is the job gate's answer.
type JobDecision struct {
	Decision          JobAction `json:"decision"`
	JobType           string    `json:"jobType"`
	ResolvedScope     string    `json:"resolvedScope"`
	State             State     `json:"state"`
	BackoffMultiplier int       `json:"backoffMultiplier"`
	DelayMs           int64     `json:"delayMs"`
	// RetryAfterSeconds is nil unless the job is deferred.
	RetryAfterSeconds *int   `json:"retryAfterSeconds"`
	Reason            string `json:"reason"`
}

// Job judges a job at now, which matters only if the gate [Gate.Locks].
// It fails if the job has no type, or its explicit scope does not exist.
func (g *Gate) Job(job Job, now time.Time) (decision JobDecision, err error) {
	if strings.TrimSpace(job.Type) == "" {
		return decision, fault.Field("jobType", "is required")
	}
	scope, err := g.explicitScope(job.Scope)
	if err != nil {
		return decision, err
	}
	if scope != nil {
		decision.ResolvedScope = scope.id
	} else {
		prefix, _, _ := strings.Cut(job.Type, ".")
		decision.ResolvedScope, scope = NormalizeID(prefix), g.all
		if g.Locks() {
			scope = cmp.Or(g.scopes[decision.ResolvedScope], g.all)
		}
	}

	decision.Decision, decision.JobType, decision.State, decision.BackoffMultiplier = Execute, job.Type, g.view.State, 1
	switch {
	case job.EssentialRecovery:
		decision.Reason = "Essential recovery runs in every state."
	case scope.locked:
		decision.Decision, decision.Reason = Defer, scope.blocker
		decision.RetryAfterSeconds = new(g.retryAfter(now, scope))
	case g.view.State == Degraded:
		decision.Decision, decision.Reason = ExecuteWithBackoff, "The system is degraded, so jobs back off."
		decision.BackoffMultiplier, decision.DelayMs = backoffMultiplier, backoffDelay.Milliseconds()
	default:
		decision.Reason = "Nothing blocks this job."
	}
	return decision, nil
}

// A WorkerMode is what the job gate does with jobs whose own scope is not paused.
type WorkerMode string

// The modes.
const (
	Processing WorkerMode = "processing"
	Throttled  WorkerMode = "throttled"
	Deferred   WorkerMode = "deferred"
)

// A BackgroundPath sums the job gate up for operators.
type BackgroundPath struct {
	Mode                    WorkerMode `json:"mode"`
	DeferredScopes          []string   `json:"deferredScopes"`
	ActiveBackoffMultiplier int        `json:"activeBackoffMultiplier"`
}

func (v *PublicView) backgroundPath() BackgroundPath {
	summary := BackgroundPath{Mode: Processing, DeferredScopes: []string{}, ActiveBackoffMultiplier: 1}
	switch {
	case v.ReadOnly():
		summary.Mode, summary.DeferredScopes = Deferred, []string{AllScope}
	case v.State == Degraded:
		summary.Mode, summary.ActiveBackoffMultiplier = Throttled, backoffMultiplier
	}
	for _, pause := range v.PausedScopes {
		if pause.Scope != AllScope {
			summary.DeferredScopes = append(summary.DeferredScopes, pause.Scope)
		}
	}
	return summary
}
