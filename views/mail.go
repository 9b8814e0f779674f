package views

import (
	"strings"
	"time"

	"github.com/statusportal/portal/domain/incident"
)

// A Mail is what one mail says, in either of its two parts.
type Mail struct {
	Title string
	// Status stands above the title; empty for none.
	Status string
	// Tone is that of a [MailLook]; empty for none.
	Tone string
	// HTML must be safe as it is, and Text says the same without markup.
	HTML, Text string
	Details    []MailDetail
	// Action leads to the page that the mail is about.
	Action MailLink
	// Footnote says why the mail came, and Options lead to what can be done about that.
	Footnote string
	Options  []MailLink
}

// A MailLook is how bad an incident is, in words and as a colour.
type MailLook struct {
	// Impact is empty for maintenance.
	Impact string
	// Tone is as in a [Standing], and ok once the incident is over.
	Tone string
}

// MailLookOf returns the look of an incident or of maintenance as it stands.
func MailLookOf(one *incident.Incident) MailLook {
	harm := harmLook(one)
	shown := MailLook{Tone: string(harm.tone)}
	if one.Kind == incident.Unplanned {
		shown.Impact = harm.label
	}
	if !one.Status.IsOpen() {
		shown.Tone = string(toneOK)
	}
	return shown
}

// Qualify adds an outage to a status, so that it stands out in a list of subjects.
func (l MailLook) Qualify(status string) string {
	if tone(l.Tone) != toneOutage {
		return status
	}
	return status + " (" + strings.ToLower(l.Impact) + ")"
}

// mailColours are those of the light scheme in page.css, which a mail cannot load.
var mailColours = map[tone]string{
	"": "#5c6068", toneOK: "#147339", toneDegraded: "#955600", toneOutage: "#bb2222", toneMaintenance: "#1d55c4",
}

func (m Mail) colour() string { return mailColours[tone(m.Tone)] }

// A MailDetail is a line below the message. It has a value or a time.
type MailDetail struct {
	Label string    `json:"label"`
	Value string    `json:"value,omitempty"`
	At    time.Time `json:"at,omitzero"`
}

// A MailLink leads to a route of the portal.
type MailLink struct {
	Label, Route string
}

// Line returns the detail as text. A time comes with the site's zone.
func (d MailDetail) Line(site *Site) string { return d.Label + ": " + d.value(site) }

func (d MailDetail) value(site *Site) string {
	if d.At.IsZero() {
		return d.Value
	}
	return site.format(d.At)
}

// Headline returns the title after its status.
func (m Mail) Headline() string {
	if m.Status == "" {
		return m.Title
	}
	return m.Status + ": " + m.Title
}

// Body returns the message and its details as text.
func (m Mail) Body(site *Site) string {
	lines := []string{strings.TrimSpace(m.Text), ""}
	for _, detail := range m.Details {
		lines = append(lines, detail.Line(site))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// PlainText returns the part for readers that show no HTML.
func (m Mail) PlainText(site *Site) string {
	link := func(l MailLink) string { return l.Label + ": " + site.URL(l.Route) }
	lines := []string{m.Headline(), "", m.Body(site), "", link(m.Action), "", "-- ", m.Footnote}
	for _, option := range m.Options {
		lines = append(lines, link(option))
	}
	return strings.Join(lines, "\n") + "\n"
}
