package service

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
)

// incidentPauseReason is not the incident's title, which a correction could not take out of the history.
const incidentPauseReason = "Paused while we work on an incident."

// word reads a status or an impact, which the domain checks.
func word[T ~string](raw string) T { return T(status.NormalizeID(raw)) }

// title returns the zero text for one that was left out.
func (e *editor) title(raw *string) redact.Text {
	if raw == nil {
		return redact.Text{}
	}
	e.typedTitle = strings.TrimSpace(*raw)
	return e.line("title", *raw, incident.MaxTitleLength)
}

// line reads a required text of one line.
func (r *reader) line(field, raw string, maxLength int) redact.Text {
	raw = strings.TrimSpace(raw)
	if length := utf8.RuneCountInString(raw); length > maxLength {
		r.refuse(field, "must be at most %d characters, and has %d", maxLength, length)
		return redact.Text{}
	}
	text := r.redactor.Redact(raw)
	switch {
	case strings.TrimSpace(text.String()) == "":
		r.refuse(field, "is required, and must be more than markup")
	case strings.ContainsAny(text.String(), "\r\n"):
		r.refuse(field, "must be one line")
	}
	return text
}

// message returns the zero text for one that was left out.
func (e *editor) message(raw *string) redact.Markdown {
	if raw == nil || !e.fitsMessage(*raw) {
		return redact.Markdown{}
	}
	e.typedMessage = *raw
	message := e.redactor.RedactMarkdown(*raw)
	if strings.TrimSpace(message.String()) == "" {
		e.refuse("message", "is required: say what is happening, in words for the public")
	}
	return message
}

func (r *reader) fitsMessage(raw string) bool {
	length := utf8.RuneCountInString(raw)
	if length > incident.MaxMessageLength {
		r.refuse("message", "must be at most 100,000 characters, and has %d", length)
	}
	return length <= incident.MaxMessageLength
}

// components also takes those that an incident has kept from an earlier catalog.
func (e *editor) components(ids, kept []string) []string {
	checked, err := e.catalog.CheckComponents("components", ids, kept)
	e.err = cmp.Or(e.err, err)
	return checked
}

// pause keeps the reason of a pause that is in force, unless it is given another.
func (e *editor) pause(asked *IncidentPause) *status.PauseScope {
	if asked == nil {
		return nil
	}
	pause := &status.PauseScope{Scope: status.NormalizeID(asked.Scope), ExpiresAt: e.time("pause.expiresAt", asked.ExpiresAt)}
	reason := e.redactor.Redact(incidentPauseReason)
	for _, current := range e.ledger.facts.Pauses {
		if current.Scope == pause.Scope {
			reason = current.Reason
		}
	}
	pause.Reason = cmp.Or(e.note(strings.TrimSpace(asked.Reason)).Text, reason)
	return pause
}
