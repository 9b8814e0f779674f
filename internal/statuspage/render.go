package statuspage

import (
	"regexp"
	"time"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/markdown"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/views"
)

// A renderer puts one situation into Statuspage's words.
type renderer struct {
	site      *views.Site
	situation *status.Situation
	pageID    string
	// components has the groups too, each before its first member.
	components []component
	// places holds where each id is in components.
	places map[string]int
}

func newRenderer(site *views.Site, situation *status.Situation) *renderer {
	r := &renderer{site: site, situation: situation, pageID: derivedID("page", site.Base.String())}
	r.listComponents()
	return r
}

func (r *renderer) page() *page {
	zone := r.site.Zone.String()
	if r.site.Zone == time.UTC {
		zone = "Etc/UTC"
	}
	return &page{
		ID: r.pageID, Name: inert(r.site.Title), URL: r.site.URL(""), TimeZone: zone,
		UpdatedAt: r.time(r.situation.Public.UpdatedAt),
	}
}

func (r *renderer) event(source *incident.Incident) event {
	shown := event{
		ID:         source.ID,
		Name:       inert(source.Title.String()),
		Status:     nearestStatus(source.Status),
		CreatedAt:  r.time(source.CreatedAt),
		UpdatedAt:  r.time(source.UpdatedAt),
		ResolvedAt: r.time(source.ResolvedAt),
		Impact:     source.Impact,
		Shortlink:  r.site.URL("/incidents/" + source.ID),
		StartedAt:  r.time(source.StartedAt),
		PageID:     r.pageID,
		Updates:    make([]update, len(source.Updates)),
		Components: []component{},
	}
	for i, entry := range source.Updates {
		shown.Updates[i] = r.update(source.ID, entry)
		if entry.Status == incident.Monitoring {
			shown.MonitoringAt = r.time(entry.At)
		}
	}
	for _, id := range source.Components {
		if place, ok := r.places[id]; ok {
			shown.Components = append(shown.Components, r.components[place])
		}
	}
	if source.Kind == incident.Maintenance {
		until := source.ScheduledUntil
		if until.IsZero() {
			// The format has no open end, and a made-up length would be a promise.
			until = latest(source.ResolvedAt, source.ScheduledFor)
		}
		shown.ScheduledFor, shown.ScheduledUntil = r.time(source.ScheduledFor), r.time(until)
	}
	return shown
}

func (r *renderer) update(incidentID string, source incident.Update) update {
	shown := update{
		ID:         source.ID,
		Status:     nearestStatus(source.Status),
		Body:       inert(markdown.Plain(source.Message)),
		IncidentID: incidentID,
		CreatedAt:  r.time(source.CreatedAt),
		UpdatedAt:  r.time(source.UpdatedAt),
		DisplayAt:  r.time(source.At),
		// Bots that relay updates skip those where this is false.
		DeliverNotifications: true,
	}
	if source.Status == incident.Cancelled && !saysCancelled.MatchString(shown.Body) {
		shown.Body = "Cancelled. " + shown.Body
	}
	for _, change := range source.Shifts {
		name := change.Component
		if place, ok := r.places[change.Component]; ok {
			name = r.components[place].Name
		}
		shown.Shifts = append(shown.Shifts, shift{change.Component, name, condition(change.From), condition(change.To)})
	}
	return shown
}

var saysCancelled = regexp.MustCompile(`(?i)cancell?ed`)

// nearestStatus closes cancelled maintenance, for which the format has no word.
// Leaving it out would keep the news from those who were told of the plan.
func nearestStatus(s incident.Status) incident.Status {
	if s == incident.Cancelled {
		return incident.Completed
	}
	return s
}

func (r *renderer) time(at time.Time) timestamp { return timestamp{at.In(r.site.Zone)} }

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// opensMarkup matches every < that an HTML parser does not take for text.
var opensMarkup = regexp.MustCompile(`<([A-Za-z/!?])`)

// inert makes plain text safe both to print and to insert as HTML, as clients
// do either. Escaping would show as "&lt;" in the first kind.
func inert(text string) string { return opensMarkup.ReplaceAllString(text, "‹$1") }
