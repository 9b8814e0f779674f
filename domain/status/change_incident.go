package status

import (
	"slices"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/redact"
)

// TellIncident brings the facts in line with an incident that was opened, updated or corrected.
//
// Its entry names the incident by id. The history is never edited, so it must
// not hold a title or a message that may have to be taken back.
type TellIncident struct {
	Incident *incident.Incident
	// Excerpt is how the latest update begins, as plain text.
	Excerpt redact.Text
	// Trigger is [IncidentOpened], [IncidentUpdated] or [IncidentCorrected].
	Trigger Trigger
}

func (c TellIncident) apply(j *journal) error {
	wasOpen := j.facts.setIncident(c.Incident, c.Excerpt)
	if err := j.facts.checkIncidentCount(); err != nil {
		return err
	}
	told := c.Incident
	trigger, verb := c.Trigger, "updated"
	switch isOpen := told.Status.IsOpen(); {
	case trigger == IncidentCorrected:
		verb = "corrected"
	case trigger == IncidentOpened:
		verb = pick(isOpen, "opened", "entered as resolved")
	case wasOpen && !isOpen:
		trigger, verb = IncidentResolved, "resolved"
	case !wasOpen && isOpen:
		trigger, verb = IncidentOpened, "reopened"
	case told.Status == incident.Postmortem:
		verb = "given a postmortem"
	}

	var labels []string
	for _, id := range told.Components {
		if component, ok := j.catalog.Component(id); ok {
			labels = append(labels, component.Label)
		}
	}
	headline := pick(told.Kind == incident.Maintenance, "Maintenance ", "Incident ") + told.ID
	if len(labels) > 0 {
		headline += " (" + listLabels(labels) + ")"
	}
	j.record(Entry{Trigger: trigger, Headline: headline + " " + verb})
	return nil
}

// setIncident has an incident among the facts for as long as it is open.
func (f *Facts) setIncident(told *incident.Incident, excerpt redact.Text) (wasOpen bool) {
	_, wasOpen = take(&f.Incidents, func(open OpenIncident) bool { return open.ID == told.ID })
	if told.Kind == incident.Unplanned && told.Status.IsOpen() {
		f.Incidents = append(f.Incidents, OpenIncident{
			ID: told.ID, Title: told.Title, Status: told.Status, Impact: told.Impact, Components: told.Components,
			StartedAt: told.StartedAt, UpdatedAt: told.UpdatedAt, Excerpt: excerpt.Shorten(excerptLength),
		})
	}
	return wasOpen
}

func (f Facts) checkIncidentCount() error {
	if len(f.Incidents) > incident.MaxOpen {
		return fault.New(fault.Invalid, "At most %d incidents can be open at once. Resolve one first.", incident.MaxOpen)
	}
	return nil
}

func (f Facts) hasHarmfulIncident() bool {
	return slices.ContainsFunc(f.Incidents, func(open OpenIncident) bool { return open.Impact.Severity() > 0 })
}
