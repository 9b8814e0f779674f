package views

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/status"
)

// Alerts are what the console knows of alerts.
type Alerts struct {
	Situation *status.Situation
	// Sightings are those of the alerts that have not resolved, newest first.
	Sightings []status.Sighting
	// IsPartial reports that the sightings could not be read.
	IsPartial bool
}

// An alertRow is one alert that has not resolved.
type alertRow struct {
	id, title string
	look      look
	// component is the label of the one that it degrades, and message what it gives the public to read.
	component, message string
	// advice says why it degrades nothing.
	advice string
	labels []string
	since  time.Time
}

// rows returns the alerts that degrade a component, the worst first, and the others.
func (a Alerts) rows() (firing, unmatched []alertRow) {
	labels := make(map[string][]string, len(a.Sightings))
	for _, seen := range a.Sightings {
		labels[seen.ID] = strings.FieldsFunc(seen.Labels.String(), func(r rune) bool { return r == '\n' })
		if seen.IsUnmatched() {
			unmatched = append(unmatched, alertRow{
				id: seen.ID, title: seen.Name.Or(seen.ID), advice: alertAdvice(seen.Disposition), labels: labels[seen.ID], since: seen.At,
			})
		}
	}
	for _, alert := range a.Situation.Facts.RankedAlerts() {
		row := alertRow{id: alert.ID, title: alert.Title(), labels: labels[alert.ID], since: alert.Since}
		if component, known := a.Situation.Catalog.Component(alert.Component); known {
			row.look, row.component = impactLook(alert.Impact), component.Label
			row.message = cmp.Or(alert.Summary.Or(""), "none, so the page shows a neutral sentence")
			firing = append(firing, row)
		} else {
			row.advice = alertAdvice(status.UnknownComponent)
			unmatched = append(unmatched, row)
		}
	}
	return firing, unmatched
}

func alertAdvice(disposition status.Disposition) string {
	switch disposition {
	case status.NoComponent:
		return "It has no component label."
	case status.OverLimit:
		return "Its component already has " + strconv.Itoa(status.MaxComponentAlerts) + " alerts."
	default:
		return "Its component label names no component of this portal."
	}
}

func (s *Site) alertWebhookURL() string { return s.URL("/api/v1/alerts/alertmanager") }

// alertReceiver is the part of alertmanager.yml that sends alerts here.
func (s *Site) alertReceiver() string {
	return `route:
  receiver: default
  routes:
    - receiver: status-portal
      matchers: ['component != ""']
      continue: true
    - receiver: default
receivers:
  - name: default
  - name: status-portal
    webhook_configs:
      - url: ` + strconv.Quote(s.alertWebhookURL()) + `
        send_resolved: true
        http_config:
          authorization:
            credentials_file: status-portal.token`
}
