package handlers

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/sigreport"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/fleet"
	"github.com/statusportal/portal/views"
)

// How long the page's lists are, for each source.
const (
	principalsOnPage  = 20
	transitionsOnPage = 10
)

// escalationPage also answers the page's own polls, which must not keep the session alive.
func (s *server) escalationPage() echo.HandlerFunc {
	polled := s.inBackground(func(c echo.Context, console views.Console) error { return s.renderEscalation(c, console, nil) })
	visited := s.signedIn(access.Maintainer, func(c echo.Context, caller access.Caller) error {
		return s.renderEscalation(c, s.console(c, caller), nil)
	})
	return func(c echo.Context) error {
		if c.QueryParams().Has("live") {
			return polled(c)
		}
		return visited(c)
	}
}

func (s *server) releaseInConsole(c echo.Context, caller access.Caller) error {
	form := c.Request().PostForm
	request := fleet.ReleaseRequest{Source: form.Get("source"), Principal: form.Get("principal")}
	if _, err := s.Fleet.Release(c.Request().Context(), caller, request, ""); err != nil {
		return s.renderEscalation(c, s.console(c, caller), err)
	}
	return s.redirectDone(c, views.EscalationTab, "The principal is released. It is throttled again if it goes on as before.")
}

func (s *server) renderEscalation(c echo.Context, console views.Console, refusal error) error {
	current, err := s.snapshot()
	if err != nil {
		return err
	}
	code, form := s.postedForm(c, refusal)
	// The page shortens a principal with an ellipsis, which may be pasted along.
	prefix, badSearch := sigreport.ParsePrincipal(strings.Trim(c.QueryParam("principal"), " \t…"))
	if badSearch != nil {
		code, form.Problem = http.StatusUnprocessableEntity, s.explain(c, badSearch)
	}
	search := fleet.Search{Prefix: prefix, MaxStandings: principalsOnPage, MaxTransitions: transitionsOnPage}
	reports, err := s.Fleet.Reports(c.Request().Context(), search)

	page := views.Escalation{Search: prefix, LacksTransitions: err != nil}
	for _, report := range reports {
		page.Sources = append(page.Sources, escalationSource(report))
	}
	return s.render(c, code, views.EscalationPage(console, current.Situation.Public, page, form))
}

func escalationSource(report fleet.Report) views.EscalationSource {
	source := views.EscalationSource{
		Name: report.Name, IsPortal: report.Name == config.PortalSource,
		Network: report.Network, Channel: report.Channel, Namespace: report.Namespace,
		Mode: report.Mode, Policy: report.Policy, Degrades: report.Degrade.Component, DegradesAt: report.Degrade.Blocked,
		Soft: report.Soft, Blocked: report.Blocked,
		Standings: report.Standings, Matches: report.Matches, Transitions: report.Transitions,
	}
	for _, tally := range report.LastHour {
		source.LastHour = append(source.LastHour, views.SignatureTally(tally))
	}
	return source
}
