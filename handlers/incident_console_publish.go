package handlers

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/views"
)

// An incidentForm is one of the forms that write to an incident, after a preview.
type incidentForm struct {
	route string
	page  func(views.Console, views.IncidentDraft) templ.Component
	// fill sets the values that the form opens with, or says why it cannot be used.
	fill func(form *formFields, draft views.IncidentDraft) error
	// adopt copies what the form can use of a template. It is nil if the form offers none.
	adopt func(form *formFields, template incident.Template)
	read  func(form *formFields, draft views.IncidentDraft) service.IncidentRequest
	done  string
}

// newIncidentDraft finds what the route is about. With the database away, the
// draft of a posted form knows its incident by id alone, so that the text still comes back.
func (s *server) newIncidentDraft(c echo.Context) (views.IncidentDraft, error) {
	current, err := s.snapshot()
	if err != nil {
		return views.IncidentDraft{}, err
	}
	draft := views.IncidentDraft{
		Draft: views.Draft{Catalog: current.Situation.Catalog}, UpdateID: c.Param("update"), HasChannels: len(s.Config.Notices.Channels) > 0,
	}
	if id := c.Param("id"); id != "" {
		draft.Incident, err = s.Service.Incident(c.Request().Context(), id)
		if fault.CodeOf(err) == fault.Unavailable && c.Request().Method == http.MethodPost {
			draft.Incident, err = &incident.Incident{ID: id}, nil
		}
	}
	return draft, err
}

func (s *server) openIncidentForm(kind incidentForm) callerHandler {
	return func(c echo.Context, caller access.Caller) error {
		draft, err := s.newIncidentDraft(c)
		if err != nil {
			return err
		}
		form := keyedFields(s.Site.Zone)
		if err := kind.fill(form, draft); err != nil {
			return err
		}
		if kind.adopt != nil {
			// The form is of use without its templates.
			draft.Templates, _ = s.Service.Templates(c.Request().Context())
			if template, ok := findTemplate(draft.Templates, c.QueryParam("template")); ok {
				template.Components = slices.DeleteFunc(template.Components, func(id string) bool {
					_, known := draft.Catalog.Component(id)
					return !known
				})
				kind.adopt(form, template)
			}
		}
		draft.Values = form.Values
		if form.Get("message") != "" {
			// Wording that is ready is one press from being published. A fault in it shows once the form is sent.
			_, _ = s.previewIncident(c, caller, kind, &draft)
		}
		return s.render(c, http.StatusOK, kind.page(s.console(c, caller), draft))
	}
}

// postIncidentForm is [server.postChangeForm] for incidents.
func (s *server) postIncidentForm(kind incidentForm) callerHandler {
	return func(c echo.Context, caller access.Caller) error {
		draft, err := s.newIncidentDraft(c)
		if err != nil {
			return err
		}
		typed, console := c.Request().PostForm, s.console(c, caller)
		draft.Values = typed

		var resumeErr error
		if typed.Has(views.ResumeField) {
			if _, resumeErr = s.Service.Submit(c.Request().Context(), caller, service.Resume{Scope: typed.Get(views.ResumeField)}); resumeErr == nil {
				console.Done = resumedMessage
			}
		}
		request, err := s.previewIncident(c, caller, kind, &draft)
		if err = cmp.Or(resumeErr, err); err == nil && typed.Has(views.PublishField) {
			if err = s.publishIncident(c, caller, request, draft, kind.done); err == nil {
				return nil
			}
		}
		var code int
		code, draft.Form = s.postedForm(c, err)
		return s.render(c, code, kind.page(console, draft))
	}
}

// previewIncident reads the draft's values, and gives it their preview.
func (s *server) previewIncident(c echo.Context, caller access.Caller, kind incidentForm, draft *views.IncidentDraft) (service.IncidentRequest, error) {
	form := postedFields(draft.Values, time.Now())
	request := kind.read(form, *draft)
	if form.err != nil {
		return nil, form.err
	}
	preview, err := s.Service.PreviewIncident(c.Request().Context(), caller, request)
	if err != nil {
		return nil, err
	}
	draft.Preview = &views.Preview{
		Before: preview.Before, After: preview.After, Repeat: preview.Repeat, Fingerprint: incidentFingerprint(form, preview),
	}
	draft.Outcome = views.IncidentOutcome{
		Incident: preview.Incident, Update: preview.Update, Title: preview.TitleText, Message: preview.MessageText, Notifies: preview.Notifies,
	}
	return request, nil
}

// incidentFingerprint stands for all that a form decides, with its texts as the public would read them.
// It has the status that the update gets, which is another if a colleague has just changed it.
func incidentFingerprint(form *formFields, preview service.IncidentPreview) string {
	title, message := preview.TitleText.Text.String(), preview.MessageText.Markdown.String()
	return fingerprint(form.decisions(), fmt.Sprintf("%s %q %q", preview.Update.Status, title, message))
}

// publishIncident writes what was previewed, once however often the form is sent, and goes to the incident.
func (s *server) publishIncident(c echo.Context, caller access.Caller, request service.IncidentRequest, draft views.IncidentDraft, done string) error {
	if err := checkAgreed(draft.Values, draft.Preview); err != nil {
		return err
	}
	answer, err := s.Service.WriteIncidentOnce(c.Request().Context(), caller, request, draft.Get(views.KeyField)+draft.Preview.Fingerprint)
	if fault.CodeOf(err) == fault.KeyReused {
		// The same form asks for other times a second later, if it counts them from now.
		return s.redirectDone(c, views.IncidentsTab, "That form was sent twice, and is published once.")
	}
	if err != nil {
		return err
	}
	var written struct{ ID string }
	if err := json.Unmarshal(answer.JSON, &written); err != nil {
		return err
	}
	return s.redirectDone(c, views.IncidentDesk(written.ID), done)
}
