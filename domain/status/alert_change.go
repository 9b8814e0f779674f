package status

import (
	"cmp"
	"slices"

	"github.com/statusportal/portal/domain/redact"
)

// The triggers of alerts.
const (
	AlertFiring    Trigger = "alert_firing"
	AlertResolved  Trigger = "alert_resolved"
	AlertDismissed Trigger = "alert_dismissed"
)

var _ = []Change{SetAlerts{}, DismissAlert{}}

// SetAlerts adds, updates and resolves alerts. It makes one entry at most,
// however many there are, so that a component whose alerts take turns never
// shows as well in between.
type SetAlerts struct {
	// Firing alerts name components of the catalog. Their Since is ignored.
	Firing []Alert
	// Resolved holds ids, none of which is in Firing.
	Resolved []string
	// Describe words the alerts that changed as a note for operators. It may be nil.
	Describe func(fired, resolved []Alert) redact.Text
}

func (c SetAlerts) apply(j *journal) error {
	var fired, resolved []Alert
	for _, id := range c.Resolved {
		if alert, ok := j.takeAlert(id); ok {
			resolved = append(resolved, alert)
		}
	}
	for _, alert := range c.Firing {
		if _, known := j.catalog.Component(alert.Component); !known {
			return j.catalog.unknownComponent("component")
		}
		if j.fire(alert) {
			fired = append(fired, alert)
		}
	}

	var entry Entry
	switch {
	case len(fired) > 0:
		entry = Entry{Trigger: AlertFiring, Headline: "Monitoring found a problem with " + j.alerted(fired...), Reason: fired[0].Summary}
	case len(resolved) > 0:
		entry = Entry{Trigger: AlertResolved, Headline: "An alert resolved for " + j.alerted(resolved...)}
	default:
		return nil
	}
	if c.Describe != nil {
		entry.Note = c.Describe(fired, resolved)
	}
	j.record(entry)
	return nil
}

// DismissAlert drops an alert whose resolve was lost.
type DismissAlert struct{ ID string }

func (c DismissAlert) apply(j *journal) error {
	if alert, ok := j.takeAlert(c.ID); ok {
		j.record(Entry{Trigger: AlertDismissed, Headline: "An alert was dismissed for " + j.alerted(alert), Note: alert.Name})
	}
	return nil
}

// fire reports whether the alert is new, or says something new.
func (j *journal) fire(alert Alert) bool {
	i := slices.IndexFunc(j.facts.Alerts, func(a Alert) bool { return a.ID == alert.ID })
	if i < 0 {
		alert.Since = j.now
		j.facts.Alerts = append(j.facts.Alerts, alert)
		return true
	}
	known := j.facts.Alerts[i]
	alert.Since = known.Since
	j.facts.Alerts[i] = alert
	return alert != known
}

func (j *journal) takeAlert(id string) (Alert, bool) {
	return take(&j.facts.Alerts, func(a Alert) bool { return a.ID == id })
}

// alerted lists the components of some alerts. It is fit for the public, so it names no alert.
func (j *journal) alerted(alerts ...Alert) string {
	var labels labelSet
	for _, alert := range alerts {
		component, _ := j.catalog.Component(alert.Component)
		labels.add(cmp.Or(component.Label, alert.Component))
	}
	return listLabels(labels)
}
