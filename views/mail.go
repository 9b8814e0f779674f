package views

import (
	"strings"
	"time"
)

// A Mail is what one mail says, in either of its two parts.
type Mail struct {
	Title string
	// Status stands above the title; empty for none.
	Status string
	// HTML must be safe as it is, and Text says the same without markup.
	HTML, Text string
	Details    []MailDetail
	// Action leads to the page that the mail is about.
	Action MailLink
	// Footnote says why the mail came, and Options lead to what can be done about that.
	Footnote string
	Options  []MailLink
}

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
