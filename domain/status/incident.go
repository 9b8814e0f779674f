package status

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/redact"
)

// An OpenIncident is as much of an incident as decides the status.
type OpenIncident struct {
	ID         string          `json:"id"`
	Title      redact.Text     `json:"title"`
	Status     incident.Status `json:"status"`
	Impact     incident.Impact `json:"impact"`
	Components []string        `json:"components"`
	StartedAt  time.Time       `json:"startedAt"`
	UpdatedAt  time.Time       `json:"updatedAt"`
	// Excerpt is how the latest update begins, as plain text.
	Excerpt redact.Text `json:"excerpt"`
}

// An IncidentView is an open incident in brief, as every socket is sent it.
type IncidentView struct {
	ID         string          `json:"id"`
	Title      string          `json:"title"`
	Status     incident.Status `json:"status"`
	Impact     incident.Impact `json:"impact"`
	Components []string        `json:"components"`
	StartedAt  time.Time       `json:"startedAt"`
	UpdatedAt  time.Time       `json:"updatedAt"`
	// Message is how the latest update begins, as plain text.
	Message string `json:"message"`
}

// ImpactOf returns how an incident's impact shows on its components.
func ImpactOf(impact incident.Impact) Impact {
	return pick(impact.Severity() > 0, Impact(impact.ComponentStatus()), NoImpact)
}

func resolveIncidents(facts Facts) []IncidentView {
	views := make([]IncidentView, len(facts.Incidents))
	for i, open := range facts.Incidents {
		views[i] = IncidentView{
			ID: open.ID, Title: open.Title.Shorten(incident.MaxTitleLength).Or(neutralIncident),
			Status: open.Status, Impact: open.Impact, Components: append([]string{}, open.Components...),
			StartedAt: open.StartedAt.UTC(), UpdatedAt: open.UpdatedAt.UTC(), Message: open.Excerpt.Shorten(excerptLength).Or(""),
		}
	}
	slices.SortFunc(views, func(a, b IncidentView) int {
		return cmp.Or(b.Impact.Severity()-a.Impact.Severity(), b.StartedAt.Compare(a.StartedAt), strings.Compare(a.ID, b.ID))
	})
	return views
}

// harmfulIncidents returns those that have an impact, the worst first.
func (v *PublicView) harmfulIncidents() []IncidentView {
	if end := slices.IndexFunc(v.Incidents, func(open IncidentView) bool { return open.Impact.Severity() <= 0 }); end >= 0 {
		return v.Incidents[:end]
	}
	return v.Incidents
}

// incidentByComponent returns the worst incident that harms each component.
func (v *PublicView) incidentByComponent() map[string]*IncidentView {
	harmful := v.harmfulIncidents()
	if len(harmful) == 0 {
		return nil
	}
	worst := make(map[string]*IncidentView)
	for i, open := range slices.Backward(harmful) {
		for _, component := range open.Components {
			worst[component] = &harmful[i]
		}
	}
	return worst
}

// under returns the component as it shows during an incident, unless it is worse off for another reason.
func (c ComponentView) under(open *IncidentView) ComponentView {
	if impact := ImpactOf(open.Impact); impact.Severity() >= c.Impact.Severity() {
		c.Beneath = Trouble{c.Impact, c.Problem}
		c.State, c.Impact, c.Message, c.Problem = Degraded, impact, open.Title, open.Title
	}
	return c
}
