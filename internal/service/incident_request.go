package service

import (
	"time"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
)

// The actions of the audit trail.
const (
	actionOpenIncident    = "incident.open"
	actionUpdateIncident  = "incident.update"
	actionCorrectIncident = "incident.correct"
	actionImportIncidents = "incident.import"
	actionSaveTemplate    = "template.save"
	actionRemoveTemplate  = "template.remove"
)

// An IncidentRequest is a write to an incident as someone asked for it, with its
// text not yet redacted. Its fields are those of the JSON API; a nil one was left out.
type IncidentRequest interface {
	action() string
	edit(*editor) (incidentEdit, error)
}

// An editor is what an [IncidentRequest] is worked out with.
type editor struct {
	*reader

	tx      *store.Tx
	catalog *status.Catalog
	ledger  ledger
	now     time.Time
	// typedTitle and typedMessage are the texts that were read, for a preview of their redaction.
	typedTitle, typedMessage string
}

// An incidentEdit is what a request does.
type incidentEdit struct {
	store.IncidentChange

	trigger status.Trigger
	// update is the one that was posted or corrected, if any.
	update   incident.Update
	notifies bool
	pause    *status.PauseScope
}

// An IncidentPause pauses a scope along with an update, which only an ADMIN may ask for.
type IncidentPause struct {
	Scope     string  `json:"scope"`
	ExpiresAt *string `json:"expiresAt"`
	Reason    string  `json:"reason"`
}

// OpenIncident opens an incident, or enters one that is over.
type OpenIncident struct {
	Title      string         `json:"title"`
	Message    string         `json:"message"`
	Status     string         `json:"status"`
	Impact     string         `json:"impact"`
	Components []string       `json:"components"`
	StartedAt  *string        `json:"startedAt"`
	ResolvedAt *string        `json:"resolvedAt"`
	Notify     *bool          `json:"notify"`
	Pause      *IncidentPause `json:"pause"`
}

func (OpenIncident) action() string { return actionOpenIncident }

func (q OpenIncident) edit(e *editor) (incidentEdit, error) {
	draft := incident.Draft{
		Title: e.title(&q.Title), Message: e.message(&q.Message),
		Status: word[incident.Status](q.Status), Impact: word[incident.Impact](q.Impact),
		Components: e.components(q.Components, nil), At: e.time("startedAt", q.StartedAt),
	}
	resolvedAt, pause := e.time("resolvedAt", q.ResolvedAt), e.pause(q.Pause)
	if e.err != nil {
		return incidentEdit{}, e.err
	}
	post, err := incident.Open(draft, resolvedAt, e.now)
	return incidentEdit{
		IncidentChange: store.IncidentChange{After: post.Incident},
		trigger:        status.IncidentOpened, update: post.Update, notifies: q.Notify == nil || *q.Notify, pause: pause,
	}, err
}

// UpdateIncident posts an update to the incident with ID. With the status "postmortem" it is the postmortem.
type UpdateIncident struct {
	ID string
	IncidentUpdate
}

// An IncidentUpdate is the body of an [UpdateIncident].
type IncidentUpdate struct {
	Message    string         `json:"message"`
	Status     string         `json:"status"`
	Impact     string         `json:"impact"`
	Components []string       `json:"components"`
	Title      *string        `json:"title"`
	At         *string        `json:"at"`
	Notify     *bool          `json:"notify"`
	Pause      *IncidentPause `json:"pause"`
}

func (UpdateIncident) action() string { return actionUpdateIncident }

func (q UpdateIncident) edit(e *editor) (incidentEdit, error) {
	before, err := needIncident(e.tx, e.ledger.recent, q.ID)
	if err != nil {
		return incidentEdit{}, err
	}
	draft := incident.Draft{
		Title: e.title(q.Title), Message: e.message(&q.Message),
		Status: word[incident.Status](q.Status), Impact: word[incident.Impact](q.Impact),
		Components: e.components(q.Components, before.Components), At: e.time("at", q.At),
	}
	pause := e.pause(q.Pause)
	if e.err != nil {
		return incidentEdit{}, e.err
	}
	post, err := before.Post(draft, e.now)
	return incidentEdit{
		IncidentChange: store.IncidentChange{Before: before, After: post.Incident},
		trigger:        status.IncidentUpdated, update: post.Update, notifies: q.Notify == nil || *q.Notify, pause: pause,
	}, err
}

// CorrectIncident says what was so all along of the incident with ID.
type CorrectIncident struct {
	ID string
	IncidentCorrection
}

// An IncidentCorrection is the body of a [CorrectIncident].
type IncidentCorrection struct {
	Title      *string  `json:"title"`
	Impact     string   `json:"impact"`
	Components []string `json:"components"`
	StartedAt  *string  `json:"startedAt"`
}

func (CorrectIncident) action() string { return actionCorrectIncident }

func (q CorrectIncident) edit(e *editor) (incidentEdit, error) {
	before, err := needIncident(e.tx, e.ledger.recent, q.ID)
	if err != nil {
		return incidentEdit{}, err
	}
	correction := incident.Correction{
		Title: e.title(q.Title), Impact: word[incident.Impact](q.Impact),
		Components: e.components(q.Components, before.Components), StartedAt: e.time("startedAt", q.StartedAt),
	}
	if e.err != nil {
		return incidentEdit{}, e.err
	}
	after, err := before.Correct(correction, e.now)
	return incidentEdit{IncidentChange: store.IncidentChange{Before: before, After: after}, trigger: status.IncidentCorrected}, err
}

// CorrectUpdate replaces the message or the time of one update of the incident with ID.
type CorrectUpdate struct {
	ID, UpdateID string
	UpdateCorrection
}

// An UpdateCorrection is the body of a [CorrectUpdate].
type UpdateCorrection struct {
	Message *string `json:"message"`
	At      *string `json:"at"`
}

func (CorrectUpdate) action() string { return actionCorrectIncident }

func (q CorrectUpdate) edit(e *editor) (incidentEdit, error) {
	before, err := needIncident(e.tx, e.ledger.recent, q.ID)
	if err != nil {
		return incidentEdit{}, err
	}
	message, at := e.message(q.Message), e.time("at", q.At)
	if e.err != nil {
		return incidentEdit{}, e.err
	}
	post, err := before.CorrectUpdate(q.UpdateID, message, at, e.now)
	return incidentEdit{
		IncidentChange: store.IncidentChange{Before: before, After: post.Incident},
		trigger:        status.IncidentCorrected, update: post.Update,
	}, err
}
