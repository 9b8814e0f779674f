package service

import (
	"strings"
	"time"
	"unicode/utf8"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/redact"
)

// MaxReasonLength is the length in characters of the longest reason.
const MaxReasonLength = 10_000

const maxWindowIDLength = 64

// A reader turns the fields of a request into the domain's values. It keeps
// the first problem that it finds, so that a request reads as a list of fields.
type reader struct {
	redactor *redact.Redactor
	err      error
}

func (r *reader) refuse(field, format string, args ...any) {
	if r.err == nil {
		r.err = fault.Field(field, format, args...)
	}
}

// reason reads the text that goes with setting something, which is public.
func (r *reader) reason(raw string) redact.Preview {
	if strings.TrimSpace(raw) == "" {
		r.refuse("reason", "is required: say what is happening, in words for the public")
	}
	return r.note(raw)
}

// note reads the text that goes with lifting something, which may be left out.
func (r *reader) note(raw string) redact.Preview {
	if length := utf8.RuneCountInString(raw); length > MaxReasonLength {
		r.refuse("reason", "must be at most 10,000 characters, and has %d", length)
		return redact.Preview{}
	}
	return r.redactor.Preview(raw)
}

// time returns the zero time for a field that was left out. An empty one is
// refused: a script's unset variable must not make a lock endless.
func (r *reader) time(field string, raw *string) time.Time {
	if raw == nil {
		return time.Time{}
	}
	// RFC 3339 also allows lower case, and a space in place of the T.
	text := strings.Replace(strings.ToUpper(strings.TrimSpace(*raw)), " ", "T", 1)
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		if _, err := time.Parse(time.RFC3339, text+"Z"); err == nil {
			r.refuse(field, "is ambiguous without an offset: add Z for UTC, or one such as +01:00")
		}
		r.refuse(field, "must be an RFC 3339 time such as 2030-01-31T09:30:00Z, or be left out")
		return time.Time{}
	}
	at = at.UTC().Truncate(time.Microsecond)
	if at.Year() < 1970 || at.Year() > 9999 {
		r.refuse(field, "must be in the years 1970 to 9999, or be left out")
	}
	return at
}

// windowID refuses an empty id, which would otherwise stand for every active window.
func (r *reader) windowID(raw *string) string {
	if raw == nil {
		return ""
	}
	if strings.TrimSpace(*raw) == "" || len(*raw) > maxWindowIDLength {
		r.refuse("id", "must be the id of a window, or be left out")
	}
	return *raw
}
