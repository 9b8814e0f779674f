// Package sigreport holds the JSON forms in which applications report signature
// events to the portal, and in which the portal answers with its verdicts.
package sigreport

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/sigobserve"
)

const (
	// MaxBatch is the most events that one [Batch] holds.
	MaxBatch = 5000
	// maxErrorRunes keeps an error that quotes its input from filling a batch.
	maxErrorRunes = 200
)

// An Event is a [sigobserve.Event] as it travels and as it is recorded.
type Event struct {
	Op         sigobserve.Op      `json:"op"`
	Principal  string             `json:"principal"`
	Role       sigobserve.Role    `json:"role,omitempty"`
	Outcome    sigobserve.Outcome `json:"outcome"`
	DurationMs float64            `json:"durationMs,omitempty"`
	// Metered events spend a token, at their own Time.
	Metered bool `json:"metered,omitempty"`
	// Time is zero if the reporter gave none.
	Time  time.Time              `json:"time,omitzero"`
	Path  sigobserve.Path        `json:"path,omitempty"`
	Cache sigobserve.CacheResult `json:"cache,omitempty"`
	// Err is redacted by [From]. One that was decoded is as its sender wrote it.
	Err string `json:"err,omitempty"`
}

// A Batch is the body of one report.
type Batch struct {
	// Source names the policy. Empty means "default".
	Source string  `json:"source,omitempty"`
	Events []Event `json:"events"`
}

// From returns the report of an event that happened at a time. It redacts the
// error, which is slow, so call it in the background.
//
// A principal that is no hash is hashed, since it may be an identity passed by
// mistake, and an unknown role, path or cache result is left out. Only an unknown
// op or outcome then fails [Event.Validate].
func From(e sigobserve.Event, at time.Time) Event {
	principal, err := ParsePrincipal(e.Principal)
	if err != nil {
		principal = sigobserve.Principal([]byte(e.Principal))
	}
	report := Event{
		Op:         e.Op,
		Principal:  principal,
		Role:       ifAmong(sigobserve.Roles(), e.Role),
		Outcome:    cmp.Or(e.Outcome, sigobserve.OutcomeOf(e.Err)),
		DurationMs: min(float64(max(e.Duration, 0))/float64(time.Millisecond), maxDurationMs),
		Metered:    e.Metered,
		Time:       at.UTC(),
		Path:       ifAmong(sigobserve.Paths(), e.Path),
		Cache:      ifAmong(sigobserve.CacheResults(), e.Cache),
	}
	if e.Err != nil {
		report.Err = redact.New(redact.Known{}).Redact(e.Err.Error()).Shorten(maxErrorRunes).String()
	}
	return report
}

// Observed returns the event as an observer takes it.
func (e Event) Observed() sigobserve.Event {
	observed := sigobserve.Event{
		Op:        e.Op,
		Principal: e.Principal,
		Role:      cmp.Or(e.Role, sigobserve.RoleUnknown),
		Outcome:   e.Outcome,
		Duration:  time.Duration(math.Round(e.DurationMs * float64(time.Millisecond))),
		Metered:   e.Metered,
		Path:      e.Path,
		Cache:     e.Cache,
	}
	if e.Err != "" {
		observed.Err = errors.New(e.Err)
	}
	return observed
}

func ifAmong[T ~string](words []T, word T) T {
	if slices.Contains(words, word) {
		return word
	}
	return ""
}
