package statuspage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/internal/config"
)

// An Import is a page in the portal's terms, with every text redacted.
type Import struct {
	Config config.Draft
	// Incidents include maintenance, and run from the oldest.
	Incidents []*incident.Incident
	// Texts counts the names, descriptions and bodies, and Redacted those that redaction changed.
	Texts, Redacted int
	// Masked counts those of Redacted that got a placeholder. The others lost only markup and the like.
	Masked int
	// Notes say, a sentence each, what could not be carried over as it was.
	Notes []string
}

type converter struct {
	Import

	redactor  *redact.Redactor
	inventory *inventory
}

// Convert returns the same for the same source, which makes an import repeatable.
func (s *Source) Convert(redactor *redact.Redactor) *Import {
	events := s.events()
	c := &converter{redactor: redactor, inventory: takeInventory(s.documents, events)}
	c.convertPage(s.documents)
	c.convertComponents()
	for _, found := range slices.Backward(events) {
		c.Incidents = append(c.Incidents, c.incident(found))
	}
	return &c.Import
}

func (c *converter) convertPage(documents []*document) {
	var name, zone string
	for _, doc := range documents {
		name, zone = cmp.Or(name, doc.Page.Name), cmp.Or(zone, doc.Page.TimeZone)
	}
	c.Config.Title = c.label(name)
	switch {
	case config.IsZone(zone):
		c.Config.Zone = zone
	case zone == "":
		c.note("The page names no time zone; set page.timezone unless it is UTC.")
	default:
		c.note("The page's time zone, %q, is unknown; set page.timezone unless it is UTC.", c.redactor.Redact(zone).Shorten(80))
	}
}

func (c *converter) incident(source kindedEvent) *incident.Incident {
	converted := &incident.Incident{
		ID:             source.ID,
		Kind:           source.kind,
		Title:          c.text(source.Name),
		Status:         source.Status,
		Impact:         source.Impact,
		Components:     c.inventory.affectedBy(source.event),
		StartedAt:      source.StartedAt.Time,
		ResolvedAt:     source.ResolvedAt.Time,
		CreatedAt:      source.CreatedAt.Time,
		UpdatedAt:      source.UpdatedAt.Time,
		ScheduledFor:   source.ScheduledFor.Time,
		ScheduledUntil: source.ScheduledUntil.Time,
		Updates:        make([]incident.Update, len(source.Updates)),
	}
	for i, entry := range source.Updates {
		converted.Updates[i] = c.update(entry)
	}
	return converted
}

func (c *converter) update(source update) incident.Update {
	converted := incident.Update{
		ID:        source.ID,
		Status:    source.Status,
		Message:   c.redactor.RedactMarkdown(source.Body),
		At:        source.DisplayAt.Time,
		CreatedAt: source.CreatedAt.Time,
		UpdatedAt: source.UpdatedAt.Time,
	}
	c.tally(source.Body, converted.Message.String())
	for _, change := range source.Shifts {
		converted.Shifts = append(converted.Shifts,
			incident.Shift{Component: portalID(change.Code), From: string(change.From), To: string(change.To)})
	}
	return converted
}

func (c *converter) text(raw string) redact.Text {
	text := c.redactor.Redact(raw)
	c.tally(raw, text.String())
	return text
}

// tally does not count a change of spacing alone.
func (c *converter) tally(raw, redacted string) {
	if raw == "" {
		return
	}
	c.Texts++
	if raw == redacted || slices.Equal(strings.Fields(raw), strings.Fields(redacted)) {
		return
	}
	c.Redacted++
	isNew := func(placeholder string) bool {
		return strings.Count(redacted, placeholder) > strings.Count(raw, placeholder)
	}
	if slices.ContainsFunc(redact.Placeholders(), isNew) {
		c.Masked++
	}
}

func (c *converter) note(format string, args ...any) {
	c.Notes = append(c.Notes, fmt.Sprintf(format, args...))
}
