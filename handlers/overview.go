package handlers

import (
	"fmt"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/views"
)

func (s *server) overview(c echo.Context, caller access.Caller) error {
	return s.renderOverview(c, s.console(c, caller), nil)
}

func (s *server) liveOverview(c echo.Context, console views.Console) error {
	return s.renderOverview(c, console, nil)
}

func (s *server) renderOverview(c echo.Context, console views.Console, refusal error) error {
	current, err := s.snapshot()
	if err != nil {
		return err
	}
	if cause := s.ConfigRefusal(); cause != nil {
		console.Warnings = append(console.Warnings,
			"The changed configuration was refused, so the portal still runs on the one before it, and would not start again:\n"+*cause)
	}
	if peer := s.clients.unlistedProxy.Load(); peer != nil {
		console.Warnings = append(console.Warnings, fmt.Sprintf(
			"%s sends X-Forwarded-For but is not in trustedProxies. If it is your proxy, list it: until then, all its visitors share one rate limit.", peer))
	}
	console.Warnings = append(console.Warnings, views.ReplicaWarnings(s.replicas())...)
	code, form := s.postedForm(c, refusal)
	return s.render(c, code, views.OverviewPage(console, s.Service.Diagnose(current.Situation), form))
}

// oneClick returns the handler of a button on the overview.
func (s *server) oneClick(read func(url.Values) service.Request, done string) callerHandler {
	return func(c echo.Context, caller access.Caller) error {
		if _, err := s.Service.Submit(c.Request().Context(), caller, read(c.Request().PostForm)); err != nil {
			return s.renderOverview(c, s.console(c, caller), err)
		}
		return s.redirectDone(c, views.OverviewTab, done)
	}
}

const resumedMessage = "The scope is resumed."

func resumeRequest(form url.Values) service.Request {
	return service.Resume{Scope: form.Get("scope"), Reason: form.Get("reason")}
}

func clearMaintenanceRequest(form url.Values) service.Request {
	return service.ClearMaintenance{ID: new(form.Get("id")), Reason: form.Get("reason")}
}

func clearDegradationRequest(form url.Values) service.Request {
	return service.ClearDegradation{ComponentID: form.Get("componentId"), Reason: form.Get("reason")}
}

func extendRequest(form url.Values) service.Request {
	return service.Extend{Scope: form.Get("scope"), WindowID: form.Get("id"), Until: form.Get("until")}
}

func (s *server) history(c echo.Context, caller access.Caller) error {
	load := func(page store.Page) ([]status.Entry, error) { return s.Service.History(c.Request().Context(), page) }
	entries, pager, err := paged(c, load, func(entry status.Entry) int64 { return entry.ID })
	if err != nil {
		return err
	}
	return s.render(c, http.StatusOK, views.HistoryPage(s.console(c, caller), entries, pager))
}
