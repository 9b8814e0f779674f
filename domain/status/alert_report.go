package status

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/redact"
)

// ResolveMemory is how long a late repeat cannot revive an alert that resolved.
// It has an end, as a sender that lost touch with its source resolves an alert
// and later fires it again with the same start.
const ResolveMemory = time.Hour

// An AlertReport is one alert as its sender tells of it. Its Component is
// empty if it names none, and may be one that the catalog lacks.
type AlertReport struct {
	Alert

	Resolved bool
	Labels   redact.Text
	// StartsAt and EndsAt are by the sender's clock, and zero if it gave none.
	StartsAt, EndsAt time.Time
}

// A Disposition is what became of a report.
type Disposition string

// An alert counts, has resolved, or fires and matches nothing for one of three reasons.
const (
	Counted          Disposition = "counted"
	Over             Disposition = "resolved"
	NoComponent      Disposition = "no_component"
	UnknownComponent Disposition = "unknown_component"
	OverLimit        Disposition = "over_limit"
)

// A Sighting is the last word on an alert. Sightings are kept beside the facts,
// so that one which changes nothing for the public costs no revision and no push.
type Sighting struct {
	ID           string
	Disposition  Disposition
	Name, Labels redact.Text
	// StartsAt is the latest that the sender gave, and tells one firing from the next.
	StartsAt time.Time
	// At is when the alert got this disposition.
	At time.Time
}

// IsUnmatched reports that the alert fires, and degrades nothing.
func (s Sighting) IsUnmatched() bool { return s.Disposition != Counted && s.Disposition != Over }

// isLate reports that the report is about a firing that a later word has overtaken.
func (r AlertReport) isLate(last Sighting, now time.Time) bool {
	switch {
	case r.StartsAt.IsZero():
		return false
	case r.Resolved:
		return r.StartsAt.Before(last.StartsAt) && !r.EndsAt.After(last.StartsAt)
	case now.Sub(last.At) >= ResolveMemory:
		return false
	case last.Disposition == Over:
		return !r.StartsAt.After(last.StartsAt)
	default:
		return r.StartsAt.Before(last.StartsAt)
	}
}

func (r AlertReport) sighting(last Sighting, disposition Disposition, now time.Time) Sighting {
	sighting := Sighting{ID: r.ID, Disposition: disposition, Name: r.Name, Labels: r.Labels, StartsAt: r.StartsAt, At: now}
	if last.StartsAt.After(r.StartsAt) {
		sighting.StartsAt = last.StartsAt
	}
	if disposition == last.Disposition && (disposition != Over || sighting.StartsAt.Equal(last.StartsAt)) {
		sighting.At = last.At
	}
	return sighting
}

// Triage turns a batch of reports into a change. It is given the sightings of
// those alerts by id, and returns them as the batch leaves them.
func Triage(catalog *Catalog, facts Facts, before map[string]Sighting, reports []AlertReport, now time.Time) (SetAlerts, map[string]Sighting) {
	after, firing := writableCopy(before), make(map[string]AlertReport)
	var change SetAlerts
	for _, report := range reports {
		if report.isLate(after[report.ID], now) {
			continue
		}
		if report.Resolved {
			delete(firing, report.ID)
			after[report.ID] = report.sighting(after[report.ID], Over, now)
			change.Resolved = append(change.Resolved, report.ID)
		} else {
			firing[report.ID] = report
			after[report.ID] = report.sighting(after[report.ID], Counted, now)
		}
	}
	change.Resolved = slices.DeleteFunc(change.Resolved, func(id string) bool { return after[id].Disposition != Over })

	room := newAlertRoom(facts, after)
	// Where there is no room for all, the worst go first.
	worstFirst := func(a, b AlertReport) int {
		if order := b.Impact.Severity() - a.Impact.Severity(); order != 0 {
			return order
		}
		return strings.Compare(a.ID, b.ID)
	}
	for _, report := range slices.SortedFunc(maps.Values(firing), worstFirst) {
		if disposition := room.admit(catalog, report.Alert); disposition == Counted {
			change.Firing = append(change.Firing, report.Alert)
		} else {
			after[report.ID] = report.sighting(before[report.ID], disposition, now)
			change.Resolved = append(change.Resolved, report.ID)
		}
	}
	return change, after
}

// alertRoom holds, by component, the ids of the alerts that fire on it.
type alertRoom map[string][]string

func newAlertRoom(facts Facts, sightings map[string]Sighting) alertRoom {
	room := make(alertRoom)
	for _, alert := range facts.Alerts {
		if sightings[alert.ID].Disposition != Over {
			room[alert.Component] = append(room[alert.Component], alert.ID)
		}
	}
	return room
}

func (r alertRoom) admit(catalog *Catalog, alert Alert) Disposition {
	_, known := catalog.Component(alert.Component)
	switch ids := r[alert.Component]; {
	case alert.Component == "":
		return NoComponent
	case !known:
		return UnknownComponent
	case slices.Contains(ids, alert.ID):
		return Counted
	case len(ids) >= MaxComponentAlerts:
		return OverLimit
	default:
		r[alert.Component] = append(ids, alert.ID)
		return Counted
	}
}
