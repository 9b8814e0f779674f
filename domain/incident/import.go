package incident

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/fault"
)

var validID = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)

// IsID reports whether an incident or an update could have this id, which is then safe in a path, a feed and a shell.
func IsID(id string) bool { return validID.MatchString(id) }

// Imported returns an incident from elsewhere in the form that is stored, or
// says why it has none. Maintenance gets the status that its plan gives it at now.
func (i *Incident) Imported(now time.Time) (*Incident, error) {
	if !IsID(i.ID) {
		return nil, fault.New(fault.Invalid, "An incident's id must be 1 to 64 letters, digits, hyphens or underscores.")
	}
	next := *i
	next.ID, next.Authored, next.Components = strings.ToLower(i.ID), false, append([]string{}, i.Components...)
	if next.Kind == Maintenance {
		next.ScheduledFor = cmp.Or(i.ScheduledFor, i.StartedAt)
		next.StartedAt = next.ScheduledFor
	}
	next.StartedAt = cmp.Or(next.StartedAt, i.CreatedAt)
	next.CreatedAt = cmp.Or(i.CreatedAt, next.StartedAt)
	next.UpdatedAt = cmp.Or(i.UpdatedAt, next.CreatedAt)
	normalize(&next.StartedAt, &next.ResolvedAt, &next.CreatedAt, &next.UpdatedAt, &next.ScheduledFor, &next.ScheduledUntil)

	next.Updates = append([]Update{}, i.Updates...)
	for place := range next.Updates {
		update := &next.Updates[place]
		update.At = cmp.Or(update.At, update.CreatedAt, next.StartedAt)
		update.CreatedAt = cmp.Or(update.CreatedAt, update.At)
		update.UpdatedAt = cmp.Or(update.UpdatedAt, update.CreatedAt)
		normalize(&update.At, &update.CreatedAt, &update.UpdatedAt)
	}
	next.sortUpdates()
	if problem := next.problem(); problem != "" {
		return nil, fault.New(fault.Invalid, "The incident %s %s.", next.ID, problem)
	}

	if next.Kind == Maintenance && next.Status.IsOpen() {
		next.followClock(now)
	}
	if next.Status.IsOpen() || next.ResolvedAt.IsZero() {
		next.ResolvedAt = next.closedAt()
	}
	if !next.Status.IsOpen() {
		next.ResolvedAt = cmp.Or(next.ResolvedAt, next.UpdatedAt)
	}
	return &next, nil
}

// normalize gives times the precision that both databases keep.
func normalize(times ...*time.Time) {
	for _, at := range times {
		*at = at.UTC().Truncate(time.Microsecond)
	}
}

func (i *Incident) problem() string {
	statuses := map[Kind][]Status{
		Unplanned:   {Investigating, Identified, Monitoring, Resolved, Postmortem},
		Maintenance: {Scheduled, InProgress, Verifying, Completed, Cancelled},
	}
	switch {
	case !slices.Contains(statuses[i.Kind], i.Status):
		return "has an unknown kind or status"
	case i.Impact.Severity() < 0 && i.Impact != MaintenanceImpact:
		return "has an unknown impact"
	case i.StartedAt.IsZero():
		return "has no start"
	}
	for place, update := range i.Updates {
		if !IsID(update.ID) || i.indexOf(update.ID) != place {
			return "has an update whose id is missing, repeated or not made of letters and digits"
		}
	}
	return ""
}

func (i *Incident) followClock(now time.Time) {
	switch {
	case !i.ScheduledUntil.IsZero() && !now.Before(i.ScheduledUntil):
		i.Status, i.ResolvedAt = Completed, i.ScheduledUntil
	case i.Status == Scheduled && !now.Before(i.ScheduledFor):
		i.Status = InProgress
	}
}

// Merge returns a stored incident with what an import knows of it, or i itself
// if that is nothing new. The import replaces what is no newer than it, but only
// adds updates to an incident that was edited here.
func (i *Incident) Merge(imported *Incident) (*Incident, error) {
	if i.Kind != imported.Kind {
		return nil, fault.New(fault.Conflict, "The id %s is that of both an incident and maintenance.", i.ID)
	}
	replaces := !i.Authored && !imported.UpdatedAt.Before(i.UpdatedAt)
	base, other := i, imported
	if replaces {
		base, other = imported, i
	}
	next := *base
	next.Updates = slices.Clone(base.Updates)
	for _, update := range other.Updates {
		if base.indexOf(update.ID) < 0 {
			next.Updates = append(next.Updates, update)
		}
	}
	// What became of maintenance here is decided by its window.
	if i.Authored && i.Kind == Unplanned {
		next.settle(i)
	} else {
		next.sortUpdates()
	}

	if imported.UpdatedAt.After(next.UpdatedAt) {
		next.UpdatedAt = imported.UpdatedAt
	}
	if next.saysSameAs(i) {
		return i, nil
	}
	return &next, nil
}
