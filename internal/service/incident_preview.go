package service

import (
	"context"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
)

// An IncidentPreview is what a write to an incident would do if it were made now.
type IncidentPreview struct {
	// IncidentResult has ids for what is new that the write itself will not use.
	IncidentResult

	// Update is the one that would be posted or corrected, if any.
	Update incident.Update
	// TitleText and MessageText are the texts that would be published; zero for one that was left out.
	TitleText   redact.Preview
	MessageText redact.MarkdownPreview
	// Notifies reports that subscribers would hear of it.
	Notifies bool
	// Before and After are what the public sees without and with the write.
	Before, After *status.PublicView
	// Repeat is nil unless the write's pause updates one that is already there.
	Repeat *status.Repeat
}

// PreviewIncident runs a request through the same steps as [Service.WriteIncident], and stores nothing.
func (s *Service) PreviewIncident(ctx context.Context, caller access.Caller, request IncidentRequest) (preview IncidentPreview, err error) {
	err = s.rehearse(ctx, caller, func(e *editor) error {
		edit, err := e.plan(caller, request)
		if err != nil {
			return err
		}
		facts := e.ledger.facts
		err = edit.applyWith(func(change status.Change) error {
			outcome, err := status.Apply(e.catalog, facts, change, caller.Actor, e.now)
			facts = outcome.Facts
			return err
		})
		if err != nil {
			return err
		}
		after := status.Resolve(e.catalog, facts, e.now)
		preview = IncidentPreview{
			IncidentResult: edit.result(after), Update: edit.update, Notifies: edit.notifies,
			TitleText: e.redactor.Preview(e.typedTitle), MessageText: e.redactor.PreviewMarkdown(e.typedMessage),
			Before: status.Resolve(e.catalog, e.ledger.facts, e.now), After: after,
			Repeat: status.FindRepeat(e.ledger.facts, facts, caller.ID),
		}
		return nil
	})
	return preview, err
}

// PreviewMessage returns a message as it would be published, with what was removed.
func (s *Service) PreviewMessage(ctx context.Context, caller access.Caller, message string) (preview redact.MarkdownPreview, err error) {
	err = s.rehearse(ctx, caller, func(e *editor) error {
		if e.fitsMessage(message) {
			preview = e.redactor.PreviewMarkdown(message)
		}
		return e.err
	})
	return preview, err
}

// rehearse gives a MAINTAINER's work an editor that can only read.
func (s *Service) rehearse(ctx context.Context, caller access.Caller, work func(*editor) error) error {
	if err := caller.Require(access.Maintainer); err != nil {
		return err
	}
	if err := s.checkReachable(); err != nil {
		return err
	}
	return s.options.Store.View(ctx, func(tx *store.Tx) error {
		txn, err := s.begin(tx)
		if err != nil {
			return err
		}
		e, err := s.newEditor(txn)
		if err != nil {
			return err
		}
		return work(e)
	})
}
