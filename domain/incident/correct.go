package incident

import (
	"cmp"
	"time"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/redact"
)

// A Correction says what was so all along. What is zero or nil keeps its value.
type Correction struct {
	Title redact.Text
	// Impact and Components hold for the whole incident, whatever its updates said.
	Impact     Impact
	Components []string
	StartedAt  time.Time
}

// Correct returns the incident corrected, or i itself if that changes nothing.
func (i *Incident) Correct(correction Correction, now time.Time) (*Incident, error) {
	if i.Kind == Maintenance && (correction.Impact != "" || !correction.StartedAt.IsZero()) {
		return nil, errFollowsWindow()
	}
	if err := correction.Impact.check(); err != nil {
		return nil, err
	}
	next := i.edited(now)
	next.Title, next.Impact = cmp.Or(correction.Title, i.Title), cmp.Or(correction.Impact, i.Impact)
	if correction.Components != nil {
		next.Components = correction.Components
	}
	for place := range next.Updates {
		if correction.Impact != "" {
			next.Updates[place].Impact = ""
		}
		if correction.Components != nil {
			next.Updates[place].Components = nil
		}
	}
	if !correction.StartedAt.IsZero() && !correction.StartedAt.Equal(i.StartedAt) {
		if err := next.moveStart(correction.StartedAt, now); err != nil {
			return nil, err
		}
	}
	if next.saysSameAs(i) {
		return i, nil
	}
	if i.Kind == Unplanned && (correction.Impact != "" || correction.Components != nil) {
		next.deriveShifts(next.Updates)
	}
	return next, nil
}

// moveStart takes the opening update along, if that was dated at the start.
func (i *Incident) moveStart(to, now time.Time) error {
	to, err := past("startedAt", to, now)
	if err != nil {
		return err
	}
	isLate := !i.ResolvedAt.IsZero() && to.After(i.ResolvedAt)
	for place := range i.Updates {
		update := &i.Updates[place]
		if place == len(i.Updates)-1 && update.At.Equal(i.StartedAt) && update.Status.IsOpen() {
			update.At = to
		}
		isLate = isLate || to.After(update.At)
	}
	if isLate {
		return fault.Field("startedAt", "must not be after an update; correct that update's time first")
	}
	i.StartedAt = to
	return nil
}

// CorrectUpdate gives one update another message or time; what is zero keeps
// its value. If that changes nothing, the incident that it returns is i itself.
func (i *Incident) CorrectUpdate(id string, message redact.Markdown, at, now time.Time) (Post, error) {
	place := i.indexOf(id)
	if place < 0 {
		return Post{}, fault.New(fault.NotFound, "This incident has no update with that id.")
	}
	next := i.edited(now)
	update := &next.Updates[place]
	isMoved := !at.IsZero() && !at.Equal(update.At)
	if !isMoved && (message.IsZero() || message == update.Message) {
		return Post{i, *update}, nil
	}
	update.Message, update.UpdatedAt = cmp.Or(message, update.Message), now
	if !isMoved {
		return Post{next, *update}, nil
	}

	if i.Kind == Maintenance {
		return Post{}, errFollowsWindow()
	}
	var err error
	if update.At, err = i.checkTime(at, now); err != nil {
		return Post{}, err
	}
	next.settle(i)
	if next.Status.IsOpen() != i.Status.IsOpen() || (next.hasEarlyPostmortem() && !i.hasEarlyPostmortem()) {
		return Post{}, fault.Field("at", "must keep the update on its side of the one that resolved the incident")
	}
	if next.indexOf(id) != place {
		next.deriveShifts(next.Updates)
	}
	return Post{next, next.Updates[next.indexOf(id)]}, nil
}
