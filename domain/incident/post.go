package incident

import (
	"cmp"
	"slices"
	"time"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/redact"
)

// clockSkew is how far a caller's "now" may be ahead of the portal's.
const clockSkew = time.Minute

// A Draft is an update to post. What is zero or nil keeps its value, and At is then now.
type Draft struct {
	Message    redact.Markdown
	Status     Status
	At         time.Time
	Title      redact.Text
	Impact     Impact
	Components []string
}

// Open returns a new incident with a draft as its first update, and the draft's
// time as its start. It is being investigated and minor unless the draft says
// otherwise. One that is over already has a resolvedAt, which may be zero for now.
func Open(draft Draft, resolvedAt, now time.Time) (Post, error) {
	if !resolvedAt.IsZero() {
		draft.Status = cmp.Or(draft.Status, Resolved)
	}
	startedAt, startErr := past("startedAt", cmp.Or(draft.At, now), now)
	endedAt, endErr := past("resolvedAt", cmp.Or(resolvedAt, now), now)
	switch err := cmp.Or(draft.Status.check(), draft.Impact.check(), startErr, endErr); {
	case err != nil:
		return Post{}, err
	case !resolvedAt.IsZero() && draft.Status != Resolved:
		return Post{}, fault.Field("resolvedAt", "goes only with the status %s", Resolved)
	case endedAt.Before(startedAt):
		return Post{}, fault.Field("startedAt", "must be given, and not be after resolvedAt")
	}

	opened := &Incident{
		ID: NewID(), Kind: Unplanned, Title: draft.Title, Status: cmp.Or(draft.Status, Investigating),
		Impact: cmp.Or(draft.Impact, Minor), Components: append([]string{}, draft.Components...),
		StartedAt: startedAt, CreatedAt: now, UpdatedAt: now, Authored: true,
	}
	if opened.Status == Resolved {
		opened.ResolvedAt = endedAt
	}
	opened.Updates = []Update{newUpdate(opened.Status, draft.Message, cmp.Or(opened.ResolvedAt, startedAt), now)}
	opened.deriveShifts(opened.Updates)
	return Post{opened, opened.Updates[0]}, nil
}

// Post adds an update. One with an open status reopens an incident that was resolved.
func (i *Incident) Post(draft Draft, now time.Time) (Post, error) {
	// Another replica's clock may be ahead, and an update for now must still be the newest.
	at := now
	if len(i.Updates) > 0 && i.Updates[0].At.After(now) {
		at = i.Updates[0].At
	}
	if !draft.At.IsZero() {
		var err error
		if at, err = i.checkTime(draft.At, now); err != nil {
			return Post{}, err
		}
	}
	update := newUpdate(cmp.Or(draft.Status, i.statusAt(at)), draft.Message, at, now)
	update.Impact, update.Components = draft.Impact, draft.Components
	if err := i.checkNew(update); err != nil {
		return Post{}, err
	}
	if i.losesItsStartTo(update) {
		return Post{}, fault.Field("at", "must not be before every other update, with another impact or components; post one for the start first")
	}

	next := i.edited(now)
	next.Title = cmp.Or(draft.Title, i.Title)
	next.pinReach(update)
	next.Updates = slices.Insert(next.Updates, 0, update)
	next.settle(i)
	place := next.indexOf(update.ID)
	if place > 0 && (next.hasEarlyPostmortem() && !i.hasEarlyPostmortem() || i.Status.IsOpen() && update.Status == Resolved) {
		return Post{}, fault.Field("at", "must not be before the newest update, with this status; correct that update's time first")
	}
	next.deriveShifts(next.Updates[:place+1])
	return Post{next, next.Updates[place]}, nil
}

func newUpdate(status Status, message redact.Markdown, at, now time.Time) Update {
	return Update{ID: NewID(), Status: status, Message: message, At: at, CreatedAt: now, UpdatedAt: now}
}

func (i *Incident) checkNew(update Update) error {
	closes := update.Status == Postmortem || (update.Status == Resolved && i.Status.IsOpen())
	switch {
	case i.Kind == Maintenance:
		return errFollowsWindow()
	case len(i.Updates) >= MaxUpdates && !closes:
		return fault.New(fault.Invalid, "An incident can have at most %d updates. Resolve this one, and open another.", MaxUpdates)
	case update.Status != Postmortem:
		return cmp.Or(update.Status.check(), update.Impact.check())
	case i.Status.IsOpen():
		return fault.New(fault.Conflict, "Resolve the incident before you publish its postmortem.")
	case slices.ContainsFunc(i.Updates, isPostmortem):
		return fault.New(fault.Conflict, "This incident has a postmortem. Correct that one instead.")
	}
	return update.Impact.check()
}

func errFollowsWindow() error {
	return fault.New(fault.Conflict, "The timeline of maintenance follows its window. Edit or end the window instead.")
}

// checkTime returns the time that an update may have.
func (i *Incident) checkTime(at, now time.Time) (time.Time, error) {
	if at.Before(i.StartedAt) {
		return time.Time{}, fault.Field("at", "must not be before the incident's start; correct the start first")
	}
	return past("at", at, now)
}

func past(field string, at, now time.Time) (time.Time, error) {
	switch {
	case at.Sub(now) > clockSkew:
		return time.Time{}, fault.Field(field, "must not be in the future")
	case at.After(now):
		return now, nil
	}
	return at, nil
}

// statusAt returns the status that an update keeps if it names none.
func (i *Incident) statusAt(at time.Time) Status {
	status := Investigating
	if place := slices.IndexFunc(i.Updates, func(u Update) bool { return !u.At.After(at) }); place > 0 {
		status = i.Updates[place].Status
	} else if place == 0 || len(i.Updates) == 0 {
		status = i.Status
	}
	if status == Postmortem {
		return Resolved
	}
	return status
}

// settle puts the updates in order, and derives from them what they decide. An
// imported incident need not agree with its updates, so only what differs from before is derived.
func (i *Incident) settle(before *Incident) {
	i.sortUpdates()
	if len(i.Updates) == 0 {
		return
	}
	if len(before.Updates) == 0 || i.Updates[0].ID != before.Updates[0].ID {
		i.Status = i.Updates[0].Status
	}
	isPostmortemNews := i.Status == Postmortem && before.Status == Resolved && len(i.Updates) > len(before.Updates)
	if i.Status.IsOpen() != before.Status.IsOpen() || (!i.closedAt().Equal(before.closedAt()) && !isPostmortemNews) {
		i.ResolvedAt = i.closedAt()
	}
	shown := i.reaches()[0]
	if !i.Status.IsOpen() {
		shown = i.widestReach()
	}
	i.Impact, i.Components = shown.impact, shown.components
}

// closedAt returns the time of the update that last closed the incident; zero if it is open.
func (i *Incident) closedAt() time.Time {
	if i.Status.IsOpen() {
		return time.Time{}
	}
	at := i.ResolvedAt
	for _, update := range i.Updates {
		if update.Status.IsOpen() {
			break
		}
		at = update.At
	}
	return at
}

// hasEarlyPostmortem reports that the postmortem follows no update that resolved the incident.
func (i *Incident) hasEarlyPostmortem() bool {
	place := slices.IndexFunc(i.Updates, isPostmortem)
	return place >= 0 && (place == len(i.Updates)-1 || i.Updates[place+1].Status.IsOpen())
}
