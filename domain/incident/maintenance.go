package incident

import (
	"slices"
	"time"

	"github.com/statusportal/portal/domain/redact"
)

// A Plan is a window of maintenance as the public sees it.
type Plan struct {
	ID     string
	Active bool
	// From is its start, and Until is zero if it has no end.
	From, Until time.Time
	// Title and Reason are zero, and Components nil, if they are as before.
	Title      redact.Text
	Reason     redact.Markdown
	Components []string
}

// Announce returns the timeline of a window that is new at a time.
func Announce(plan Plan, at, now time.Time) Post {
	blank := &Incident{ID: plan.ID, Kind: Maintenance, Impact: MaintenanceImpact, Components: []string{}, CreatedAt: at}
	post, _ := blank.Follow(plan, at, now)
	return post
}

// Follow adds to a timeline how its window has changed at a time. It reports false if it has not.
func (i *Incident) Follow(plan Plan, at, now time.Time) (Post, bool) {
	status := Scheduled
	switch {
	case plan.Active && i.Status == Verifying:
		status = Verifying
	case plan.Active:
		status = InProgress
	}
	isMoved := !plan.From.Equal(i.ScheduledFor) || !plan.Until.Equal(i.ScheduledUntil)
	if status == i.Status && !isMoved && plan.Reason.IsZero() && plan.Components == nil {
		return Post{}, false
	}

	message := plan.Reason
	if message.IsZero() {
		message = wording(i.describe(status, isMoved))
	}
	next := i.withStep(status, message, at, now)
	next.StartedAt, next.ScheduledFor, next.ScheduledUntil, next.ResolvedAt = plan.From, plan.From, plan.Until, time.Time{}
	if !plan.Title.IsZero() {
		next.Title = plan.Title
	}
	if plan.Components != nil {
		next.Components = plan.Components
	}
	return Post{next, next.Updates[0]}, true
}

// describe names no time, as each reader is shown the plan in a zone of their own.
func (i *Incident) describe(status Status, isMoved bool) string {
	switch {
	case status == InProgress && i.Status != InProgress:
		return "The maintenance has started."
	case status == Scheduled && i.Status != Scheduled:
		return "The maintenance has been stopped, and will go on later."
	case isMoved && status == Scheduled:
		return "The maintenance has been rescheduled."
	case isMoved:
		return "The expected end of the maintenance has changed."
	default:
		return "The maintenance now affects other components."
	}
}

// Finish closes a timeline whose window is gone at a time.
func (i *Incident) Finish(at, now time.Time) Post {
	if !i.ScheduledUntil.IsZero() && i.ScheduledUntil.Before(at) {
		at = i.ScheduledUntil
	}
	status, message := Completed, "The maintenance is complete."
	if i.Status == Scheduled && at.Before(i.ScheduledFor) {
		status, message = Cancelled, "The maintenance has been cancelled."
	}
	next := i.withStep(status, wording(message), at, now)
	next.ResolvedAt = at
	return Post{next, next.Updates[0]}
}

// withStep never refuses: a window that was edited [MaxUpdates] times loses the oldest edit.
func (i *Incident) withStep(status Status, message redact.Markdown, at, now time.Time) *Incident {
	next := i.edited(now)
	if len(next.Updates) >= MaxUpdates {
		next.Updates = slices.Delete(next.Updates, len(next.Updates)-2, len(next.Updates)-1)
	}
	if len(next.Updates) > 0 && next.Updates[0].At.After(at) {
		at = next.Updates[0].At
	}
	next.Status, next.Updates = status, slices.Insert(next.Updates, 0, newUpdate(status, message, at, now))
	return next
}

func wording(sentence string) redact.Markdown {
	return redact.New(redact.Known{}).RedactMarkdown(sentence)
}
