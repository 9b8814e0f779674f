package ical

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
)

const (
	// A series is spelled out for monthsAhead after the last change, or to maxOccurrences.
	monthsAhead    = 6
	maxOccurrences = 100
	// titleLength and reasonLength are in characters. They keep the feed small however often a reason recurs.
	titleLength  = 120
	reasonLength = 1000
	// sequenceEpoch is 1 January 2026, so that seconds since fit the 31 bits of a SEQUENCE.
	sequenceEpoch = 1_767_225_600
)

type event struct {
	id, title, description string
	// end is zero if there is none.
	start, end time.Time
	cancelled  bool
	hasPage    bool
	modified   time.Time
	// edits tells apart two changes within one second.
	edits int
}

// sequence follows the time of the last change. A count of changes would start
// again when an occurrence becomes a window.
func (e event) sequence() int64 { return max(e.modified.Unix()-sequenceEpoch, 0) + int64(e.edits) }

// collect returns recent, running and coming maintenance, by its start.
func collect(situation *status.Situation) []event {
	facts, events := situation.Facts, make(map[string]event)
	timelines := make(map[string]*incident.Incident)
	for _, timeline := range situation.Recent {
		if timeline.Kind == incident.Maintenance {
			timelines[timeline.ID], events[timeline.ID] = timeline, timelineEvent(situation.Catalog, timeline)
		}
	}
	// add replaces what a timeline says of the same maintenance, as the facts know more.
	add := func(e event) {
		if timeline := timelines[e.id]; timeline != nil {
			e.hasPage, e.edits = true, len(timeline.Updates)
			e.modified = slices.MaxFunc([]time.Time{e.modified, timeline.UpdatedAt}, time.Time.Compare)
		}
		e.modified = cmp.Or(e.modified, facts.ChangedAt)
		events[e.id] = e
	}
	for _, window := range facts.Windows {
		add(windowEvent(situation.Catalog, window))
	}
	for _, series := range facts.Series {
		for _, occurrence := range facts.Occurrences(series, facts.ChangedAt, facts.ChangedAt.AddDate(0, monthsAhead, 0), maxOccurrences) {
			// One that was skipped once announced is as its timeline has it.
			if occurrence.State == status.Planned || (occurrence.State == status.Skipped && timelines[occurrence.ID] == nil) {
				e := windowEvent(situation.Catalog, occurrence.Window)
				e.cancelled, e.modified = occurrence.State == status.Skipped, series.ChangedAt
				add(e)
			}
		}
	}
	return slices.SortedFunc(maps.Values(events), func(a, b event) int {
		return cmp.Or(a.start.Compare(b.start), strings.Compare(a.id, b.id))
	})
}

func windowEvent(catalog *status.Catalog, window status.Window) event {
	e := event{id: window.ID, start: window.StartsAt, end: window.Term.End()}
	e.title, _, _ = strings.Cut(window.Reason.Shorten(titleLength).Or("Maintenance"), "\n")
	paragraphs := []string{window.Reason.Shorten(reasonLength).Or("Maintenance.")}

	if shown := (status.WindowView{AffectedScopes: window.AffectedScopes}); !shown.AffectsAll() {
		paragraphs = append(paragraphs, affects(catalog, shown.Affects)...)
	}
	if window.Blocking {
		paragraphs = append(paragraphs, "Changes are on hold while it lasts.")
	}
	if e.end.IsZero() {
		paragraphs = append(paragraphs, "It has no planned end.")
	}
	e.description = strings.Join(paragraphs, "\n\n")
	return e
}

// timelineEvent gives maintenance that is over the times that it really had.
func timelineEvent(catalog *status.Catalog, timeline *incident.Incident) event {
	e := event{
		id: timeline.ID, title: timeline.Title.Shorten(titleLength).Or("Maintenance"),
		start: cmp.Or(timeline.ScheduledFor, timeline.StartedAt), end: timeline.ScheduledUntil,
		cancelled: timeline.Status == incident.Cancelled, hasPage: true, modified: timeline.UpdatedAt, edits: len(timeline.Updates),
	}
	if !e.cancelled && timeline.ResolvedAt.After(e.start) {
		e.end = timeline.ResolvedAt
	}
	paragraphs := []string{timeline.Title.Or("Maintenance.")}
	if len(timeline.Components) < len(catalog.Components) {
		paragraphs = append(paragraphs, affects(catalog, func(c status.Component) bool { return slices.Contains(timeline.Components, c.ID) })...)
	}
	e.description = strings.Join(paragraphs, "\n\n")
	return e
}

// affects returns a paragraph that names some components, or none if there are none.
func affects(catalog *status.Catalog, isAffected func(status.Component) bool) []string {
	var labels []string
	for _, component := range catalog.Components {
		if isAffected(component) {
			labels = append(labels, component.Label)
		}
	}
	if len(labels) == 0 {
		return nil
	}
	return []string{"Affects: " + strings.Join(labels, ", ")}
}
