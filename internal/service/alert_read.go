package service

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
)

// How many characters are kept of what a sender wrote.
const (
	alertNameLength    = 120
	alertSummaryLength = 1000
	alertLabelsLength  = 600
)

// notedAlerts is how many alerts an entry in the history names.
const notedAlerts = 10

// An IncomingAlert is one alert of a webhook, with its text not yet redacted.
type IncomingAlert struct {
	// Fingerprint identifies the alert. Without one, its labels do.
	Fingerprint         string
	Resolved            bool
	Labels, Annotations map[string]string
	// StartsAt and EndsAt are zero if the sender gave none.
	StartsAt, EndsAt time.Time
}

// id is a hash, as a sender's own may be any text.
func (a IncomingAlert) id() string {
	identity := a.Fingerprint
	if identity == "" {
		// A map prints in the order of its keys.
		identity = fmt.Sprintf("%q", a.Labels)
	}
	sum := sha256.Sum256([]byte(identity))
	return hex.EncodeToString(sum[:12])
}

func (a IncomingAlert) report(redactor *redact.Redactor) status.AlertReport {
	var labels []string
	for _, name := range slices.Sorted(maps.Keys(a.Labels)) {
		if name != "alertname" {
			labels = append(labels, name+"="+a.Labels[name])
		}
	}
	return status.AlertReport{
		Alert: status.Alert{
			ID:        a.id(),
			Component: status.NormalizeID(a.Labels["component"]),
			Impact:    status.ImpactOfSeverity(a.Labels["severity"]),
			Name:      redactor.Redact(a.Labels["alertname"]).Shorten(alertNameLength),
			Summary:   redactor.Redact(a.Annotations["public_summary"]).Shorten(alertSummaryLength),
		},
		Resolved: a.Resolved,
		Labels:   redactor.Redact(strings.Join(labels, "\n")).Shorten(alertLabelsLength),
		StartsAt: storable(a.StartsAt),
		EndsAt:   storable(a.EndsAt),
	}
}

// storable returns a time as it reads back from either database, or zero for one that would not.
func storable(at time.Time) time.Time {
	if at = at.UTC(); at.Year() < 1970 || at.Year() > 9999 {
		return time.Time{}
	}
	return at.Truncate(time.Microsecond)
}

// describeAlerts returns the writer of the history's note, which names the first few alerts.
func describeAlerts(redactor *redact.Redactor) func(fired, resolved []status.Alert) redact.Text {
	return func(fired, resolved []status.Alert) redact.Text {
		var lines []string
		for _, alert := range fired {
			lines = append(lines, alert.Title()+" is firing")
		}
		for _, alert := range resolved {
			lines = append(lines, alert.Title()+" has resolved")
		}
		if more := len(lines) - notedAlerts; more > 0 {
			lines = append(lines[:notedAlerts], fmt.Sprintf("and %d more", more))
		}
		return redactor.Redact(strings.Join(lines, "\n"))
	}
}
