package service

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/markdown"
	"github.com/statusportal/portal/domain/status"
)

// rewording returns, as plain text, the title or message that a correction replaces and what it puts there.
func (e incidentEdit) rewording() (old, corrected string, ok bool) {
	if e.trigger != status.IncidentCorrected {
		return "", "", false
	}
	for _, was := range e.Before.Updates {
		if was.ID == e.update.ID && was.Message != e.update.Message {
			return markdown.Plain(was.Message), markdown.Plain(e.update.Message), true
		}
	}
	return e.Before.Title.String(), e.After.Title.String(), e.Before.Title != e.After.Title
}

// revisesThePast reports a correction or a new title, which what was said before should take on.
func (e incidentEdit) revisesThePast() bool {
	return e.Before != nil && e.Before != e.After && (e.trigger == status.IncidentCorrected || e.Before.Title != e.After.Title)
}

// retract takes the words that a correction replaces out of the copies that were made of them.
func (s *Service) retract(txn *transaction, edit incidentEdit) error {
	if edit.revisesThePast() {
		txn.news.Revised = append(txn.news.Revised, edit.After)
	}
	old, corrected, ok := edit.rewording()
	if !ok {
		return nil
	}
	after := edit.After
	if after.Kind == incident.Maintenance {
		txn.ledger.uptime = txn.ledger.uptime.Reword(old, corrected, after.StartedAt, cmp.Or(after.ResolvedAt, txn.now), txn.setup.Zone)
	}
	return txn.ReviseAnswers(after.ID, func(answer []byte) ([]byte, error) { return s.reviseAnswer(txn, answer, after) })
}

// reviseAnswer returns an answer that quotes an incident as it would be given now, and any other as it is.
func (s *Service) reviseAnswer(txn *transaction, answer []byte, corrected *incident.Incident) ([]byte, error) {
	var was struct {
		// These are of an [IncidentResult].
		ID, UpdateID string
		StillPaused  []status.PauseView
		// These are of the operator view.
		Incidents          []status.IncidentView
		WindowID, SeriesID string
	}
	switch err := json.Unmarshal(answer, &was); {
	case err != nil:
		return nil, err
	case was.ID == corrected.ID:
		return IncidentResult{corrected, was.UpdateID, was.StillPaused}.encode()
	case slices.ContainsFunc(was.Incidents, func(open status.IncidentView) bool { return open.ID == corrected.ID }):
		view := s.OperatorView(s.situationAfter(txn))
		view.WindowID, view.SeriesID = was.WindowID, was.SeriesID
		return s.EncodeOperatorView(view)
	}
	return answer, nil
}

// situationAfter returns the situation that a transaction would leave if it ended here.
func (s *Service) situationAfter(txn *transaction) *status.Situation {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.situationLocked(txn.ledger, txn.now)
}
