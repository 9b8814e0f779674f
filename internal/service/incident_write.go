package service

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/markdown"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/plainjson"
	"github.com/statusportal/portal/internal/store"
)

const (
	// excerptSourceBytes is more than the facts keep of a message, and bounds the work of getting that.
	excerptSourceBytes = 2 << 10
	// answeredTextBytes bounds an answer, and so the receipt that is stored of it.
	answeredTextBytes = 1 << 20
)

// An IncidentResult is an incident as a write leaves it.
type IncidentResult struct {
	*incident.Incident

	// UpdateID names the update that was posted or corrected.
	UpdateID string `json:"updateId,omitempty"`
	// StillPaused lists every pause in force, as resolving an incident lifts none.
	StillPaused []status.PauseView `json:"stillPaused"`
}

func (r IncidentResult) encode() ([]byte, error) {
	r.Incident = withNewestUpdates(r.Incident, answeredTextBytes)
	return plainjson.Marshal(r)
}

// WriteIncident makes the write that a MAINTAINER requests.
func (s *Service) WriteIncident(ctx context.Context, caller access.Caller, request IncidentRequest) (result IncidentResult, err error) {
	_, err = s.submitAs(ctx, caller, access.Maintainer, func(txn *transaction) error {
		result, err = s.performIncident(txn, caller, request)
		return err
	})
	return result, err
}

// WriteIncidentOnce is [Service.WriteIncident] with a key as for [Service.SubmitOnce]. It answers with an [IncidentResult].
func (s *Service) WriteIncidentOnce(ctx context.Context, caller access.Caller, request IncidentRequest, key string) (Answer, error) {
	once := keyedWrite{role: access.Maintainer, action: request.action(), request: request, key: key}
	return s.writeOnce(ctx, caller, once, func(txn *transaction) ([]byte, error) {
		result, err := s.performIncident(txn, caller, request)
		if err != nil {
			return nil, err
		}
		return result.encode()
	})
}

// performIncident leaves all text out of the audit trail, where a correction could not reach it.
func (s *Service) performIncident(txn *transaction, caller access.Caller, request IncidentRequest) (IncidentResult, error) {
	e, err := s.newEditor(txn)
	if err != nil {
		return IncidentResult{}, err
	}
	edit, err := e.plan(caller, request)
	if err != nil {
		return IncidentResult{}, err
	}
	if err := edit.applyWith(func(change status.Change) error { return txn.apply(change, caller.Actor) }); err != nil {
		return IncidentResult{}, err
	}
	if edit.After != edit.Before {
		if err := txn.putIncident(edit.IncidentChange); err != nil {
			return IncidentResult{}, err
		}
	}
	if err := s.retract(txn, edit); err != nil {
		return IncidentResult{}, err
	}
	if edit.notifies {
		txn.news.Posts = append(txn.news.Posts, incident.Post{Incident: edit.After, Update: edit.update})
	}

	err = txn.AppendAudit(caller.Audit(txn.now, request.action(), edit.After.ID, redact.Text{}))
	if err == nil && edit.pause != nil {
		err = txn.AppendAudit(caller.Audit(txn.now, Pause{}.action(), edit.pause.Scope, edit.pause.Reason))
	}
	return edit.result(status.Resolve(txn.setup.Catalog, txn.ledger.facts, txn.now)), err
}

func (s *Service) newEditor(txn *transaction) (*editor, error) {
	read, err := s.newReader(txn.Tx)
	return &editor{reader: read, tx: txn.Tx, catalog: txn.setup.Catalog, ledger: txn.ledger, now: txn.now}, err
}

func (e *editor) plan(caller access.Caller, request IncidentRequest) (incidentEdit, error) {
	edit, err := request.edit(e)
	if err == nil && edit.pause != nil {
		err = caller.Require(access.Admin)
	}
	return edit, err
}

// applyWith makes the changes to the facts that the edit brings.
func (e incidentEdit) applyWith(apply func(status.Change) error) error {
	if e.After == e.Before {
		return nil
	}
	if err := apply(status.TellIncident{Incident: e.After, Excerpt: excerptOf(e.After), Trigger: e.trigger}); err != nil || e.pause == nil {
		return err
	}
	err := apply(*e.pause)
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Field != "" {
		refusal.Field = "pause." + refusal.Field
	}
	return err
}

func (e incidentEdit) result(view *status.PublicView) IncidentResult {
	return IncidentResult{Incident: e.After, UpdateID: e.update.ID, StillPaused: view.PausedScopes}
}

// excerptOf returns how an open incident's latest update begins, on one line.
func excerptOf(told *incident.Incident) redact.Text {
	if !told.Status.IsOpen() || len(told.Updates) == 0 {
		return redact.Text{}
	}
	plain := strings.Join(strings.Fields(markdown.Plain(told.Updates[0].Message)), " ")
	return redact.New(redact.Known{}).Redact(strings.ToValidUTF8(plain[:min(len(plain), excerptSourceBytes)], ""))
}

// putIncident stores an incident that nobody shares yet, and adds it to the ledger.
func (txn *transaction) putIncident(change store.IncidentChange) error {
	after, next := change.After, &txn.ledger
	after.Revision, next.facts.IncidentRevision = txn.stamp(), txn.stamp()
	next.recent = slices.DeleteFunc(slices.Clone(next.recent), func(one *incident.Incident) bool { return one.ID == after.ID })
	// Saving puts them in order, and drops those that are no longer recent.
	next.recent = append(next.recent, after)
	if after.Kind == incident.Unplanned {
		stretches := uptime.StretchesOf(after.ID, after.Title.String(), after.Phases())
		next.uptime = next.uptime.Restate(map[string][]*uptime.Stretch{after.ID: stretches}, txn.now)
	}
	return txn.SaveIncidents(change)
}
