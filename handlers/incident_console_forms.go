package handlers

import (
	"cmp"
	"slices"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/views"
)

func openingForm() incidentForm {
	return incidentForm{
		route: "/console/incidents/new",
		page:  views.OpenIncidentPage,
		done:  "The incident is published.",
		fill: func(form *formFields, _ views.IncidentDraft) error {
			form.Set("status", string(incident.Investigating))
			form.Set("impact", string(incident.Minor))
			return nil
		},
		adopt: adoptParticulars,
		read: func(form *formFields, _ views.IncidentDraft) service.IncidentRequest {
			request := service.OpenIncident{
				Title: form.Get("title"), Message: form.text("message"), Status: form.Get("status"), Impact: form.Get("impact"),
				Components: form.Values["components"], StartedAt: form.timeFromNow(views.StartField, "startedAt"),
				Notify: form.notify(), Pause: form.incidentPause(),
			}
			// With any other status, the form hides the end.
			if request.Status == string(incident.Resolved) {
				request.ResolvedAt = form.timeFromNow(views.EndField, "resolvedAt")
			}
			return request
		},
	}
}

func adoptParticulars(form *formFields, template incident.Template) {
	adoptWording(form, template)
	form.Set("title", template.Title.String())
	form.Set("impact", cmp.Or(string(template.Impact), form.Get("impact")))
	form.Values["components"] = template.Components
}

func adoptWording(form *formFields, template incident.Template) {
	form.Set("message", template.Message.Editable())
	form.Set("status", cmp.Or(string(template.Status), form.Get("status")))
}

func updateForm() incidentForm {
	return incidentForm{
		route: "/console/incidents/:id/update",
		page:  views.UpdateIncidentPage,
		done:  "The update is published.",
		fill: func(form *formFields, draft views.IncidentDraft) error {
			stage := draft.Incident.Status
			if !stage.IsOpen() {
				stage = incident.Resolved
			}
			form.remember("status", string(stage))
			impact, components := draft.Incident.Latest()
			rememberParticulars(form, draft.Incident.Title, impact, components)
			return nil
		},
		adopt: adoptWording,
		read: func(form *formFields, draft views.IncidentDraft) service.IncidentRequest {
			return service.UpdateIncident{ID: draft.Incident.ID, IncidentUpdate: service.IncidentUpdate{
				Message: form.text("message"), Status: form.changed("status"), Impact: form.changed("impact"),
				Components: form.changedComponents(), Title: form.changedTitle(), At: form.timeFromNow(views.StartField, "at"),
				Notify: form.notify(), Pause: form.incidentPause(),
			}}
		},
	}
}

func rememberParticulars(form *formFields, title redact.Text, impact incident.Impact, components []string) {
	form.remember("title", title.String())
	form.remember("impact", string(impact))
	form.remember("components", components...)
}

func resolutionForm() incidentForm {
	return incidentForm{
		route: "/console/incidents/:id/resolve",
		page:  views.ResolveIncidentPage,
		done:  "The incident is resolved.",
		fill: func(form *formFields, _ views.IncidentDraft) error {
			form.Set("message", "This incident is resolved.")
			return nil
		},
		read: closingUpdate(incident.Resolved),
	}
}

func postmortemForm() incidentForm {
	return incidentForm{
		route: "/console/incidents/:id/postmortem",
		page:  views.PostmortemPage,
		done:  "The postmortem is published.",
		fill:  func(*formFields, views.IncidentDraft) error { return nil },
		read:  closingUpdate(incident.Postmortem),
	}
}

func closingUpdate(stage incident.Status) func(*formFields, views.IncidentDraft) service.IncidentRequest {
	return func(form *formFields, draft views.IncidentDraft) service.IncidentRequest {
		return service.UpdateIncident{ID: draft.Incident.ID, IncidentUpdate: service.IncidentUpdate{
			Message: form.text("message"), Status: string(stage), At: form.timeFromNow(views.StartField, "at"), Notify: form.notify(),
		}}
	}
}

func incidentCorrectionForm() incidentForm {
	return incidentForm{
		route: "/console/incidents/:id/correct",
		page:  views.CorrectIncidentPage,
		done:  "The incident is corrected.",
		fill: func(form *formFields, draft views.IncidentDraft) error {
			rememberParticulars(form, draft.Incident.Title, draft.Incident.Impact, draft.Incident.Components)
			form.offerTime("startedAt", draft.Incident.StartedAt)
			return nil
		},
		read: func(form *formFields, draft views.IncidentDraft) service.IncidentRequest {
			return service.CorrectIncident{ID: draft.Incident.ID, IncidentCorrection: service.IncidentCorrection{
				Title: form.changedTitle(), Impact: form.changed("impact"), Components: form.changedComponents(),
				StartedAt: form.timeFromNow(views.StartField, "startedAt"),
			}}
		},
	}
}

func updateCorrectionForm() incidentForm {
	return incidentForm{
		route: "/console/incidents/:id/updates/:update/correct",
		page:  views.CorrectUpdatePage,
		done:  "The update is corrected.",
		fill: func(form *formFields, draft views.IncidentDraft) error {
			updates := draft.Incident.Updates
			place := slices.IndexFunc(updates, func(update incident.Update) bool { return update.ID == draft.UpdateID })
			if place < 0 {
				return fault.New(fault.NotFound, "This incident has no update with that id.")
			}
			form.Set("message", updates[place].Message.Editable())
			form.offerTime("at", updates[place].At)
			return nil
		},
		read: func(form *formFields, draft views.IncidentDraft) service.IncidentRequest {
			return service.CorrectUpdate{ID: draft.Incident.ID, UpdateID: draft.UpdateID, UpdateCorrection: service.UpdateCorrection{
				Message: new(form.text("message")), At: form.timeFromNow(views.StartField, "at"),
			}}
		},
	}
}
