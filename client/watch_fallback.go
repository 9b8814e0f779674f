package client

import (
	"time"

	"github.com/statusportal/portal/domain/status"
)

// A Fallback is what a watcher enforces before it has a first status.
type Fallback int

const (
	noFallback Fallback = iota
	// RefuseWrites acts as if every scope were paused.
	RefuseWrites
	// AllowWrites acts as if the system were operational.
	AllowWrites
)

// view returns a status with the fallback's effect, so that the usual rules apply it.
func (f Fallback) view(now time.Time) *status.PublicView {
	var facts status.Facts
	if f != AllowWrites {
		facts.Pauses = []status.Pause{{Scope: status.AllScope, Impact: status.HighImpact}}
	}
	view := status.Resolve(new(status.Catalog), facts, now)
	view.Stale, view.Summary = true, "The system's status is not known yet."
	for i := range view.PausedScopes {
		view.PausedScopes[i].PublicReason = view.Summary
	}
	return view
}
