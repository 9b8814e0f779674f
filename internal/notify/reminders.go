package notify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
)

const (
	startWarning = time.Hour
	endWarning   = status.EndingSoon
)

// An occasion is what a reminder warns of.
type occasion string

const (
	windowStart occasion = "window_start"
	// windowLasts tells subscribers of a lock around a command that has not been brief.
	windowLasts occasion = "window_lasts"
	windowEnd   occasion = "window_end"
	pauseEnd    occasion = "pause_end"
)

// A reminder is the job that warns of a start or an end. Whatever moves that
// makes another reminder, and this one finds that it no longer holds.
type reminder struct {
	Of occasion `json:"of"`
	// Subject is a window's id, or a scope.
	Subject string `json:"subject"`
	// At is the start or the end, in Unix seconds.
	At int64 `json:"at"`
}

func (reminder) Kind() string { return "notice_remind" }

func (r reminder) dueAt() time.Time {
	switch at := time.Unix(r.At, 0); r.Of {
	case windowStart:
		return at.Add(-startWarning)
	case windowLasts:
		return at.Add(briefLock)
	default:
		return at.Add(-endWarning)
	}
}

// isLate reports that what it warns of has come.
func (r reminder) isLate(now time.Time) bool { return r.Of != windowLasts && now.Unix() >= r.At }

// remindersOf returns those that hold for the facts, due or not.
func remindersOf(facts status.Facts) []reminder {
	var all []reminder
	for _, window := range facts.Windows {
		if !window.StartRecorded {
			all = append(all, reminder{windowStart, window.ID, window.StartsAt.Unix()})
		} else if status.IsSeparate(window.ID) {
			all = append(all, reminder{windowLasts, window.ID, window.StartsAt.Unix()})
		}
		if end := window.Term.End(); window.Blocking && end.Sub(window.StartsAt) > endWarning {
			all = append(all, reminder{windowEnd, window.ID, end.Unix()})
		}
	}
	for _, pause := range facts.Pauses {
		if end := pause.Term.End(); !end.IsZero() {
			all = append(all, reminder{pauseEnd, pause.Scope, end.Unix()})
		}
	}
	return all
}

// planReminders schedules those that are new. One that is due already is left
// out, since the notice of the change itself is as fresh.
func (n *Notifier) planReminders(tx *store.Tx, p *plan, before, after status.Facts, now time.Time) error {
	planned := remindersOf(before)
	for _, r := range remindersOf(after) {
		isHeard := r.Of == windowStart || r.Of == windowLasts || len(p.channels) > 0
		if isHeard && r.dueAt().After(now) && !slices.Contains(planned, r) {
			if err := n.jobs.Queue(tx, r, river.InsertOpts{ScheduledAt: r.dueAt()}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (n *Notifier) remind(ctx context.Context, r reminder) error {
	return n.store.Update(ctx, func(tx *store.Tx) error {
		p, now := n.plan.Load(), n.now()
		facts, err := tx.Facts()
		if err != nil || r.isLate(now) || !slices.Contains(remindersOf(facts), r) {
			return err
		}
		notice, err := r.notice(tx, p, facts, now)
		if err != nil || notice == nil {
			return err
		}
		// A job that runs twice makes the same id, which is stored once.
		notice.ID = "msg_" + n.keys.hash("reminder", fmt.Sprint(r))
		return n.broadcast(tx, p, notice)
	})
}

// notice words a reminder. It returns nil if there is nothing to tell.
func (r reminder) notice(tx *store.Tx, p *plan, facts status.Facts, now time.Time) (*notice, error) {
	if r.Of == pauseEnd {
		scope, _ := p.Catalog.Scope(r.Subject)
		return r.lockNotice("The pause of "+cmp.Or(scope.Label, r.Subject)+" ends soon", "scope", now), nil
	}
	timelines, err := tx.IncidentsByID(r.Subject)
	timeline := timelines[r.Subject]
	if err != nil || timeline == nil {
		return nil, err
	}
	switch post := (incident.Post{Incident: timeline}); {
	case r.Of == windowEnd:
		return r.lockNotice("Maintenance ends soon: "+headline(timeline.Title, r.Subject), "window", now), nil
	case r.Of == windowStart:
		n := timelineNotice(p.Site, p.Catalog, wording{"maintenance.reminder", "Maintenance starts soon"}, post, now)
		n.say("This maintenance starts within the hour.")
		if isRoutine(facts, timeline) {
			n.audience = operators
		}
		return n, nil
	case isAroundCommand(timeline):
		n := timelineNotice(p.Site, p.Catalog, wordings[incident.InProgress], post, now)
		n.say("This maintenance is under way.")
		n.audience = subscribers
		return n, nil
	default:
		return nil, nil
	}
}

func (r reminder) lockNotice(title, subjectKey string, now time.Time) *notice {
	end := time.Unix(r.At, 0).UTC()
	n := newNotice("lock.ending", operators, now, title)
	n.say("Writes are let through again when it ends. Extend it if the work is not done.")
	n.date("Ends", end)
	n.Route, n.Data = "/console", map[string]any{"headline": title, subjectKey: r.Subject, "endsAt": end}
	return n
}
