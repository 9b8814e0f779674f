package notify

import (
	"net/url"
	"time"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/markdown"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/views"
)

// wording is the event and the label of an update.
type wording struct{ event, label string }

var wordings = map[incident.Status]wording{
	incident.Investigating: {"incident.updated", "Investigating"},
	incident.Identified:    {"incident.updated", "Identified"},
	incident.Monitoring:    {"incident.updated", "Monitoring"},
	incident.Resolved:      {"incident.resolved", "Resolved"},
	incident.Postmortem:    {"incident.postmortem", "Postmortem"},
	incident.Scheduled:     {"maintenance.scheduled", "Maintenance scheduled"},
	incident.InProgress:    {"maintenance.started", "Maintenance started"},
	incident.Verifying:     {"maintenance.updated", "Maintenance being verified"},
	incident.Completed:     {"maintenance.completed", "Maintenance completed"},
	incident.Cancelled:     {"maintenance.cancelled", "Maintenance cancelled"},
}

func wordingOf(post incident.Post) wording {
	words := wordings[post.Update.Status]
	switch timeline := post.Incident; {
	case timeline.Kind == incident.Maintenance && isEdit(timeline, post.Update):
		words = wording{"maintenance.updated", "Maintenance updated"}
	case timeline.Kind == incident.Unplanned && len(timeline.Updates) == 1:
		words.event = "incident.created"
	case timeline.Kind == incident.Unplanned && post.Update.Status.IsOpen() && timeline.Updates[0].ID != post.Update.ID:
		// Under its own label, a back-dated update would pass for how things stand.
		words.label = wordings[timeline.Status].label + ", with an earlier update"
	}
	return words
}

// timelineData is what a webhook learns of an incident or of maintenance.
type timelineData struct {
	ID             string          `json:"id"`
	URL            string          `json:"url"`
	Title          string          `json:"title"`
	Status         incident.Status `json:"status"`
	Impact         incident.Impact `json:"impact"`
	Components     []string        `json:"components"`
	StartedAt      time.Time       `json:"startedAt,omitzero"`
	ResolvedAt     time.Time       `json:"resolvedAt,omitzero"`
	ScheduledFor   time.Time       `json:"scheduledFor,omitzero"`
	ScheduledUntil time.Time       `json:"scheduledUntil,omitzero"`
	Update         incident.Update `json:"update,omitzero"`
}

// timelineNotice returns a notice about an update, or with a zero one about the timeline as it stands.
func timelineNotice(site *views.Site, catalog *status.Catalog, words wording, post incident.Post, now time.Time) *notice {
	timeline := post.Incident
	n := newNotice(words.event, everyone, now, titleOf(timeline))
	n.Status, n.Route, n.Components = words.label, routeOf(timeline), timeline.Components
	n.quote(post.Update)
	n.tellHarm(catalog, timeline)
	n.date("Planned start", timeline.ScheduledFor)
	n.date("Planned end", timeline.ScheduledUntil)
	n.date("Posted", post.Update.At)

	n.Data = timelineData{
		ID: timeline.ID, URL: site.URL(n.Route), Title: timeline.Title.String(), Status: timeline.Status, Impact: timeline.Impact,
		Components: append([]string{}, timeline.Components...), StartedAt: timeline.StartedAt, ResolvedAt: timeline.ResolvedAt,
		ScheduledFor: timeline.ScheduledFor, ScheduledUntil: timeline.ScheduledUntil, Update: post.Update,
	}
	return n
}

func titleOf(timeline *incident.Incident) string { return headline(timeline.Title, "Service notice") }

func routeOf(timeline *incident.Incident) string {
	return views.IncidentRoute(url.PathEscape(timeline.ID))
}

// quote sets the message, unless that repeats the title, as a window's reason of one line does.
func (n *notice) quote(update incident.Update) {
	n.HTML, n.Text = "", ""
	if text := markdown.Plain(update.Message); text != n.Title {
		n.HTML, n.Text = markdown.HTML(update.Message), text
	}
}

// The labels of the details that [notice.tellHarm] adds.
const impactLabel, affectsLabel = "Impact", "Affects"

// tellHarm says how bad things are and for what, also in the status and the tone.
func (n *notice) tellHarm(catalog *status.Catalog, timeline *incident.Incident) {
	look := views.MailLookOf(timeline)
	n.Status, n.Tone = look.Qualify(n.Status), look.Tone
	n.tell(impactLabel, look.Impact)
	n.tell(affectsLabel, views.NameComponents(catalog, timeline.Components))
}

func postNotice(site *views.Site, news service.News, post incident.Post) *notice {
	timeline := post.Incident
	n := timelineNotice(site, news.Catalog, wordingOf(post), post, news.At)
	n.audience, n.Components = audienceOf(news, post), reachOf(news, timeline)
	if series, ok := news.After.SeriesOf(timeline.ID); ok {
		n.tell("Repeats", series.Rule.String())
	}
	if next := siblingThatIs(incident.Scheduled, news, timeline); next != nil && post.Update.Status == incident.Completed {
		n.date("Next start", next.ScheduledFor)
	}
	return n
}
