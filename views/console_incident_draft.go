package views

import (
	"slices"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/redact"
)

// The fields by which the forms of incidents talk to their handler.
const (
	// KeyField is random for each form that is opened, so that sending one twice changes nothing more.
	KeyField = "key"
	// WasPrefix makes the name of the field that holds what a control opened with.
	WasPrefix = "was."
	// QuietField is ticked to send no notices.
	QuietField = "quiet"
	// PauseForField is to the pause that goes with an update what EndField is to one by itself.
	PauseForField = "pauseFor"
	// ResumeField is sent by a button that resumes the scope that it names, and keeps the form.
	ResumeField = "resume"
)

// An IncidentDraft is a write to an incident that an operator is composing.
type IncidentDraft struct {
	Draft

	// Incident is nil for one that is yet to be opened.
	Incident *incident.Incident
	// UpdateID names the update that is being corrected, if one is.
	UpdateID string
	// Templates are offered only until the form is first sent, as taking one replaces its text.
	Templates   []incident.Template
	HasChannels bool
	// Outcome is set together with the Preview.
	Outcome IncidentOutcome
}

// An IncidentOutcome is what a draft would publish.
type IncidentOutcome struct {
	Incident *incident.Incident
	// Update is zero if the draft neither posts nor corrects one.
	Update incident.Update
	// Title and Message are zero if the draft leaves them alone.
	Title    redact.Preview
	Message  redact.MarkdownPreview
	Notifies bool
}

func (d IncidentDraft) route(form string) string { return deskRoute(d.Incident.ID, form) }

// posts reports that the draft adds an update, where a correction does not.
func (d IncidentDraft) posts() bool { return d.UpdateID == "" && d.Outcome.Update.ID != "" }

func (d IncidentDraft) wasOpen() bool { return d.Incident != nil && d.Incident.Status.IsOpen() }

func (d IncidentDraft) reopens() bool {
	return d.Incident != nil && !d.wasOpen() && d.Outcome.Incident.Status.IsOpen()
}

func (d IncidentDraft) resolves() bool { return d.wasOpen() && !d.Outcome.Incident.Status.IsOpen() }

// audience names who hears of an update; empty if nobody can.
func (d IncidentDraft) audience(site *Site) string {
	switch {
	case site.TakesSubscribers && d.HasChannels:
		return "email subscribers and your channels"
	case site.TakesSubscribers:
		return "email subscribers"
	case d.HasChannels:
		return "your channels"
	default:
		return ""
	}
}

func (d IncidentDraft) noticeSentence(site *Site) string {
	switch audience := d.audience(site); {
	case !d.posts():
		return "A correction sends no notice"
	case audience == "":
		return "No notice goes out, as neither email nor a channel is configured"
	case d.Outcome.Notifies:
		return "A notice goes out to " + audience
	default:
		return "No notice of this goes out"
	}
}

// isTouched reports that a folded part has something to see: a problem, or a value that it did not open with.
func (f Form) isTouched(controls ...field) bool {
	return slices.ContainsFunc(controls, func(control field) bool {
		return f.isAtFault(control) || !slices.Equal(f.filled(control.name), f.filled(WasPrefix+control.name))
	})
}

func (f Form) filled(name string) []string {
	return slices.DeleteFunc(slices.Sorted(slices.Values(f.Values[name])), func(value string) bool { return value == "" })
}
