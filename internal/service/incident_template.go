package service

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/plainjson"
	"github.com/statusportal/portal/internal/store"
)

// A TemplateRequest is a write to the templates of incidents.
type TemplateRequest interface {
	action() string
	// write returns the template that it saved or removed.
	write(e *editor, stored []incident.Template) (incident.Template, error)
}

// SaveTemplate adds a template, or replaces the whole of the one with ID.
type SaveTemplate struct {
	ID         *string  `json:"id"`
	Name       string   `json:"name"`
	Title      string   `json:"title"`
	Message    string   `json:"message"`
	Status     string   `json:"status"`
	Impact     string   `json:"impact"`
	Components []string `json:"components"`
}

func (SaveTemplate) action() string { return actionSaveTemplate }

func (q SaveTemplate) write(e *editor, stored []incident.Template) (_ incident.Template, err error) {
	old := incident.Template{ID: incident.NewID()}
	if q.ID != nil {
		if old, err = templateByID(stored, *q.ID); err != nil {
			return incident.Template{}, err
		}
	} else if len(stored) >= incident.MaxTemplates {
		return incident.Template{}, fault.New(fault.Invalid, "At most %d templates can be kept. Remove one first.", incident.MaxTemplates)
	}

	template := incident.Template{
		ID: old.ID, Name: e.line("name", q.Name, incident.MaxTemplateNameLength),
		Title: e.title(unlessBlank(q.Title)), Message: e.message(unlessBlank(q.Message)),
		Status: word[incident.Status](q.Status), Impact: word[incident.Impact](q.Impact),
		Components: append([]string{}, e.components(q.Components, old.Components)...),
	}
	if slices.ContainsFunc(stored, func(other incident.Template) bool {
		return other.ID != template.ID && strings.EqualFold(other.Name.String(), template.Name.String())
	}) {
		e.refuse("name", "is that of another template")
	}
	if err := cmp.Or(e.err, template.Check()); err != nil {
		return incident.Template{}, err
	}
	return template, e.tx.SaveIncidentTemplate(template)
}

func unlessBlank(raw string) *string {
	if strings.TrimSpace(raw) == "" {
		return nil
	}
	return &raw
}

// RemoveTemplate removes the template with ID.
type RemoveTemplate struct {
	ID string `json:"id"`
}

func (RemoveTemplate) action() string { return actionRemoveTemplate }

func (q RemoveTemplate) write(e *editor, stored []incident.Template) (incident.Template, error) {
	template, err := templateByID(stored, q.ID)
	if err != nil {
		return incident.Template{}, err
	}
	return template, e.tx.RemoveIncidentTemplate(template.ID)
}

func templateByID(templates []incident.Template, id string) (incident.Template, error) {
	if i := slices.IndexFunc(templates, func(t incident.Template) bool { return t.ID == status.NormalizeID(id) }); i >= 0 {
		return templates[i], nil
	}
	return incident.Template{}, fault.New(fault.NotFound, "There is no template with that id.")
}

// Templates returns every template, by name.
func (s *Service) Templates(ctx context.Context) (templates []incident.Template, err error) {
	err = s.options.Store.View(ctx, func(tx *store.Tx) error {
		templates, err = tx.IncidentTemplates()
		return err
	})
	return templates, err
}

// WriteTemplate makes the write that a MAINTAINER requests, with a key as for
// [Service.SubmitOnce], which may be empty. It answers with the template.
func (s *Service) WriteTemplate(ctx context.Context, caller access.Caller, request TemplateRequest, key string) (Answer, error) {
	once := keyedWrite{role: access.Maintainer, action: request.action(), request: request, key: key}
	return s.writeOnce(ctx, caller, once, func(txn *transaction) ([]byte, error) {
		e, err := s.newEditor(txn)
		if err != nil {
			return nil, err
		}
		stored, err := txn.IncidentTemplates()
		if err != nil {
			return nil, err
		}
		template, err := request.write(e, stored)
		if err != nil {
			return nil, err
		}
		if err := txn.AppendAudit(caller.Audit(txn.now, request.action(), template.Name.String(), redact.Text{})); err != nil {
			return nil, err
		}
		return plainjson.Marshal(template)
	})
}
