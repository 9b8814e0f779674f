package handlers

import (
	"net/url"
	"strconv"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/views"
)

func pauseForm() changeForm {
	return changeForm{
		route: "/console/pause",
		page:  views.PausePage,
		done:  "The pause is in force.",
		fill: func(form *formFields, situation *status.Situation, query url.Values) {
			form.Set("scope", query.Get("scope"))
			if pause, ok := situation.Public.Pause(query.Get("scope")); ok {
				form.Set(views.EditField, views.EditsActive)
				form.Set("reason", pause.PublicReason)
				form.setEnd("expiresAt", pause.ExpiresAt)
			}
		},
		read: func(form *formFields) service.Request {
			_, end := form.time(views.EndField, "expiresAt", form.now)
			return service.Pause{Scope: form.Get("scope"), Reason: form.reason(), ExpiresAt: end}
		},
	}
}

func maintenanceForm() changeForm {
	return changeForm{
		route: "/console/maintenance",
		page:  views.MaintenancePage,
		done:  "The maintenance is published.",
		fill: func(form *formFields, situation *status.Situation, query url.Values) {
			form.Set("blocking", "true")
			for _, window := range situation.Public.MaintenanceWindows {
				if window.ID == query.Get("id") {
					fillWindow(form, window)
				}
			}
		},
		read: func(form *formFields) service.Request {
			startsAt, start := form.time(views.StartField, "scheduledStartAt", form.now)
			if start == nil || startsAt.Before(form.now) {
				// Left out, the start of an announced window would stay as it is.
				startsAt, start = form.now, new(form.now.UTC().Format(time.RFC3339))
			}
			_, end := form.time(views.EndField, "estimatedEndAt", startsAt)
			return service.SetMaintenance{
				ID: form.optional("id"), Reason: form.reason(), ScheduledStartAt: start, EstimatedEndAt: end,
				AffectedScopes: append([]string{}, form.Values["affectedScopes"]...),
				Blocking:       new(form.Get("blocking") != "false"),
			}
		},
	}
}

func fillWindow(form *formFields, window status.WindowView) {
	form.Set("id", window.ID)
	form.Set("reason", window.PublicMessage)
	form.Set("blocking", strconv.FormatBool(window.Blocking))
	if !window.AffectsAll() {
		form.Values["affectedScopes"] = window.AffectedScopes
	}
	form.Set(views.EditField, views.EditsActive)
	if !window.Active {
		form.Set(views.EditField, views.EditsComing)
		form.setTime(views.StartField, "scheduledStartAt", window.ScheduledStartAt)
	}
	form.setEnd("estimatedEndAt", window.EstimatedEndAt)
}

func degradationForm() changeForm {
	return changeForm{
		route: "/console/degradation",
		page:  views.DegradationPage,
		done:  "The degradation is published.",
		fill: func(form *formFields, situation *status.Situation, query url.Values) {
			form.Set("componentId", query.Get("componentId"))
			form.Set("impact", string(status.DegradedPerformance))
			for _, declared := range situation.Degradations() {
				if declared.Component == query.Get("componentId") {
					form.Set(views.EditField, views.EditsActive)
					form.Set("impact", string(declared.Impact))
					form.Set("reason", declared.Reason.String())
					form.setEnd("estimatedRecoveryAt", &declared.EstimatedRecoveryAt)
				}
			}
		},
		read: func(form *formFields) service.Request {
			_, recovery := form.time(views.EndField, "estimatedRecoveryAt", form.now)
			return service.Degrade{
				ComponentID: form.Get("componentId"), Reason: form.reason(), Impact: form.Get("impact"), EstimatedRecoveryAt: recovery,
			}
		},
	}
}
