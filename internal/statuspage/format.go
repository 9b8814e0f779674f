// Package statuspage speaks version 2 of Atlassian Statuspage's public API in
// both directions: it renders the portal's status for that API's clients, and
// reads a page that a team is leaving.
package statuspage

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"reflect"
	"time"

	"github.com/statusportal/portal/domain/incident"
)

// prefix is where the API is, below a page's URL.
const prefix = "/api/v2/"

// A document is the answer of any endpoint. A nil list is a key that it does not have.
type document struct {
	Page         *page       `json:"page"`
	Components   []component `json:"components,omitzero"`
	Incidents    []event     `json:"incidents,omitzero"`
	Maintenances []event     `json:"scheduled_maintenances,omitzero"`
	Status       *rollUp     `json:"status,omitzero"`
}

type page struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	URL       string    `json:"url"`
	TimeZone  string    `json:"time_zone"`
	UpdatedAt timestamp `json:"updated_at"`
}

type rollUp struct {
	Indicator   incident.Impact `json:"indicator"`
	Description string          `json:"description"`
}

// A component may also be a group of others.
type component struct {
	ID                 string    `json:"id"`
	Name               string    `json:"name"`
	Status             condition `json:"status"`
	CreatedAt          timestamp `json:"created_at"`
	UpdatedAt          timestamp `json:"updated_at"`
	Position           int       `json:"position"`
	Description        nullable  `json:"description"`
	Showcase           bool      `json:"showcase"`
	StartDate          nullable  `json:"start_date"`
	GroupID            nullable  `json:"group_id"`
	PageID             string    `json:"page_id"`
	Group              bool      `json:"group"`
	OnlyShowIfDegraded bool      `json:"only_show_if_degraded"`
	Members            []string  `json:"components,omitzero"`
}

// An event is an incident or a scheduled maintenance.
type event struct {
	ID                string          `json:"id"`
	Name              string          `json:"name"`
	Status            incident.Status `json:"status"`
	CreatedAt         timestamp       `json:"created_at"`
	UpdatedAt         timestamp       `json:"updated_at"`
	MonitoringAt      timestamp       `json:"monitoring_at"`
	ResolvedAt        timestamp       `json:"resolved_at"`
	Impact            incident.Impact `json:"impact"`
	Shortlink         string          `json:"shortlink"`
	StartedAt         timestamp       `json:"started_at"`
	PageID            string          `json:"page_id"`
	Updates           []update        `json:"incident_updates"`
	Components        []component     `json:"components"`
	ReminderIntervals unused          `json:"reminder_intervals"`
	ScheduledFor      timestamp       `json:"scheduled_for,omitzero"`
	ScheduledUntil    timestamp       `json:"scheduled_until,omitzero"`
}

type update struct {
	ID                   string          `json:"id"`
	Status               incident.Status `json:"status"`
	Body                 string          `json:"body"`
	IncidentID           string          `json:"incident_id"`
	CreatedAt            timestamp       `json:"created_at"`
	UpdatedAt            timestamp       `json:"updated_at"`
	DisplayAt            timestamp       `json:"display_at"`
	Shifts               []shift         `json:"affected_components"`
	DeliverNotifications bool            `json:"deliver_notifications"`
	CustomTweet          unused          `json:"custom_tweet"`
	TweetID              unused          `json:"tweet_id"`
}

type shift struct {
	Code string    `json:"code"`
	Name string    `json:"name"`
	From condition `json:"old_status"`
	To   condition `json:"new_status"`
}

// A condition is the status of a component.
type condition string

const (
	operational         condition = "operational"
	underMaintenance    condition = "under_maintenance"
	degradedPerformance condition = "degraded_performance"
	partialOutage       condition = "partial_outage"
	majorOutage         condition = "major_outage"
)

// conditions run from the mildest.
var conditions = []condition{operational, underMaintenance, degradedPerformance, partialOutage, majorOutage}

// unused is written as null, and read as anything.
type unused any

// A nullable is null when it is empty.
type nullable string

func (n nullable) MarshalJSON() ([]byte, error) {
	if n == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(n))
}

// A timestamp is null when it is zero, and otherwise has three fraction digits.
type timestamp struct{ time.Time }

func (t timestamp) MarshalJSON() ([]byte, error) {
	if t.IsZero() {
		return []byte("null"), nil
	}
	return t.AppendFormat(nil, `"2006-01-02T15:04:05.000Z07:00"`), nil
}

// UnmarshalJSON gives UTC, as precise as the databases are, so that a time reads back as it was stored.
func (t *timestamp) UnmarshalJSON(data []byte) error {
	err := t.Time.UnmarshalJSON(data)
	t.Time = t.UTC().Truncate(time.Microsecond)
	if err != nil || (!t.IsZero() && (t.Year() < 1970 || t.Year() > 9999)) {
		// The decoder adds the field's name to an error of this type.
		return &json.UnmarshalTypeError{Value: string(data), Type: reflect.TypeFor[timestamp]()}
	}
	return nil
}

// derivedID returns an id of the usual form for something that has none. It is
// the same on every replica and in every run.
func derivedID(kind, name string) string {
	sum := sha256.Sum256([]byte(kind + "\x00" + name))
	return hex.EncodeToString(sum[:6])
}
