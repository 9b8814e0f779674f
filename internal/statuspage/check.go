package statuspage

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/incident"
)

var (
	incidentStatuses = []incident.Status{
		incident.Investigating, incident.Identified, incident.Monitoring, incident.Resolved, incident.Postmortem,
	}
	maintenanceStatuses = []incident.Status{incident.Scheduled, incident.InProgress, incident.Verifying, incident.Completed}
	impacts             = []incident.Impact{
		incident.NoImpact, incident.Minor, incident.Major, incident.Critical, incident.MaintenanceImpact,
	}

	errBadID = errors.New("an id that is not 1 to 64 letters, digits, - and _, or starts with - or _")
)

// check refuses what cannot be imported, and fills in the keys that older
// pages and other vendors leave out.
func (d *document) check() error {
	if d.Page == nil || (d.Components == nil && d.Incidents == nil && d.Maintenances == nil && d.Status == nil) {
		return errForeign
	}
	if err := checkComponents(d.Components); err != nil {
		return fmt.Errorf("has %w", err)
	}
	for kind, found := range d.events() {
		if err := found.check(kind, d.Page.UpdatedAt.Time); err != nil {
			return fmt.Errorf("has the %s %.80q, with %w", kind, cmp.Or(found.ID, found.Name), err)
		}
	}
	return nil
}

func checkComponents(components []component) error {
	for i := range components {
		c := &components[i]
		if c.ID == "" && strings.TrimSpace(c.Name) == "" {
			return errors.New("a component with neither id nor name")
		}
		if err := oneOf("status", &c.Status, operational, conditions); err != nil {
			return fmt.Errorf("the component %.80q, with %w", cmp.Or(c.Name, c.ID), err)
		}
	}
	return nil
}

// check takes savedAt, which may be zero, for when the page last changed.
func (e *event) check(kind incident.Kind, savedAt time.Time) error {
	statuses, usualImpact := incidentStatuses, incident.NoImpact
	if kind == incident.Maintenance {
		statuses, usualImpact = maintenanceStatuses, incident.MaintenanceImpact
	}
	switch {
	case !incident.IsID(e.ID):
		return errBadID
	case strings.TrimSpace(e.Name) == "":
		return errors.New("no name")
	}
	err := cmp.Or(oneOf("status", &e.Status, "", statuses), oneOf("impact", &e.Impact, usualImpact, impacts),
		checkComponents(e.Components), e.checkTimes(kind, savedAt))
	if err != nil {
		return err
	}
	for i := range e.Updates {
		entry := &e.Updates[i]
		if err := entry.check(e, statuses); err != nil {
			return fmt.Errorf("the update %.80q, with %w", entry.ID, err)
		}
		if slices.ContainsFunc(e.Updates[:i], func(other update) bool { return other.ID == entry.ID }) {
			return fmt.Errorf("the update %q twice", entry.ID)
		}
	}
	slices.SortStableFunc(e.Updates, func(a, b update) int { return b.DisplayAt.Compare(a.DisplayAt.Time) })
	return nil
}

func (e *event) checkTimes(kind incident.Kind, savedAt time.Time) error {
	switch {
	case kind == incident.Unplanned && e.StartedAt.IsZero() && e.CreatedAt.IsZero():
		return errors.New("neither started_at nor created_at")
	case kind == incident.Unplanned:
		e.ScheduledFor, e.ScheduledUntil = timestamp{}, timestamp{}
	case e.ScheduledFor.IsZero():
		return errors.New("no scheduled_for")
	case !e.ScheduledUntil.IsZero() && e.ScheduledUntil.Before(e.ScheduledFor.Time):
		return errors.New("a scheduled_until before its scheduled_for")
	}
	e.CreatedAt = cmp.Or(e.CreatedAt, e.StartedAt, e.UpdatedAt, timestamp{savedAt}, e.ScheduledFor)
	e.StartedAt = cmp.Or(e.StartedAt, e.ScheduledFor, e.CreatedAt)
	if e.UpdatedAt.IsZero() {
		e.UpdatedAt.Time = latest(e.CreatedAt.Time, e.ResolvedAt.Time)
		for _, entry := range e.Updates {
			e.UpdatedAt.Time = latest(e.UpdatedAt.Time, cmp.Or(entry.UpdatedAt, entry.CreatedAt, entry.DisplayAt).Time)
		}
	}
	return nil
}

func (u *update) check(parent *event, statuses []incident.Status) error {
	u.DisplayAt = cmp.Or(u.DisplayAt, u.CreatedAt, u.UpdatedAt, parent.StartedAt)
	u.CreatedAt = cmp.Or(u.CreatedAt, u.DisplayAt)
	u.UpdatedAt = cmp.Or(u.UpdatedAt, u.CreatedAt)
	if u.ID == "" {
		u.ID = derivedID("update", parent.ID+u.CreatedAt.String()+u.Body)
	}
	if !incident.IsID(u.ID) {
		return errBadID
	}
	for i := range u.Shifts {
		change := &u.Shifts[i]
		if change.Code == "" {
			return errors.New("an affected component that has no code")
		}
		if err := cmp.Or(oneOf("old_status", &change.From, operational, conditions),
			oneOf("new_status", &change.To, operational, conditions)); err != nil {
			return err
		}
	}
	return oneOf("status", &u.Status, parent.Status, statuses)
}

// oneOf checks a value without regard to case, and gives an empty one the fallback.
func oneOf[T ~string](key string, value *T, fallback T, allowed []T) error {
	*value = cmp.Or(T(strings.ToLower(strings.TrimSpace(string(*value)))), fallback)
	if !slices.Contains(allowed, *value) {
		return fmt.Errorf("the unknown %s %.80q; it must be one of %s", key, *value, allowed)
	}
	return nil
}
