package handlers_test

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store/storetest"
)

// tell makes a write to an incident.
func (p *portal) tell(request service.IncidentRequest) service.IncidentResult {
	p.tb.Helper()
	result, err := p.service.WriteIncident(p.tb.Context(), host(), request)
	must(p.tb, err)
	return result
}

func (p *portal) tellMore(id, stage, message string) {
	p.tb.Helper()
	p.tell(service.UpdateIncident{ID: id, IncidentUpdate: service.IncidentUpdate{Status: stage, Message: message}})
}

func (p *portal) takeBack(id, updateID, message string) {
	p.tb.Helper()
	p.tell(service.CorrectUpdate{ID: id, UpdateID: updateID, UpdateCorrection: service.UpdateCorrection{Message: &message}})
}

// storePast stores resolved incidents, from past0 back, that start a step apart.
func (p *portal) storePast(count int, newest time.Time, step time.Duration) {
	p.tb.Helper()
	redactor := redact.New(redact.Known{})
	message := redactor.RedactMarkdown("Requests were **slow**. See [the notes](https://docs.example/notes).")
	past := make([]*incident.Incident, count)
	for i := range past {
		start := newest.Add(-time.Duration(i) * step)
		end := start.Add(5 * time.Minute)
		past[i] = &incident.Incident{
			ID: fmt.Sprint("past", i), Kind: incident.Unplanned, Title: redactor.Redact(fmt.Sprintf("Slow requests (%d)", i)),
			Status: incident.Resolved, Impact: incident.Minor, Components: []string{"api"}, StartedAt: start, ResolvedAt: end,
			Updates: []incident.Update{
				{ID: "second", Status: incident.Resolved, Message: message, At: end},
				{ID: "first", Status: incident.Investigating, Message: message, At: start},
			},
		}
	}
	_, err := p.service.Import(p.tb.Context(), host(), past, nil)
	must(p.tb, err)
}

func TestAnIncidentOnThePublicPages(t *testing.T) {
	p := newPortal(t, setup{})
	opened := p.tell(service.OpenIncident{
		Title: "Q&A <5 s", Message: "We **lost** 10.0.0.1.<script>alert(1)</script>", Impact: "major", Components: texts("api", "cache"),
	})
	p.submit(service.Degrade{ComponentID: "cache", Reason: "The cache is cold."})
	page, rendered := "/incidents/"+opened.ID, "We <strong>lost</strong> [internal-host]."
	p.run(t, []row{
		{"it leads the page", request{path: "/"}, want{
			status: 200, has: texts("Open incidents", rendered, `href="`+page+`"`, "The cache is cold."),
			lacks: texts("alert(1)", "<h3>API</h3>", "Past incidents", "/subscribe"),
		}},
		{"its own page follows it", request{path: strings.Replace(page, opened.ID, strings.ToUpper(opened.ID), 1)}, want{
			status: 200, has: texts(rendered, `og:title" content="Q&amp;A &lt;5 s"`, `og:description" content="Investigating. We lost [internal-host]."`, "data-source", "API, "),
			lacks:   texts("Corrected"),
			headers: headers{"Cache-Control": "public, max-age=5", "Access-Control-Allow-Origin": "*", "Set-Cookie": "", "Content-Security-Policy": p.site.ContentSecurityPolicy()},
		}},
		{"it is in this month", request{path: "/history"}, want{status: 200, has: texts(page, "Q&amp;A &lt;5 s")}},
		{"an unchanged page", request{path: page, headers: headers{"If-None-Match": p.do(request{path: page}).header.Get("ETag")}}, want{status: 304}},
		{"an unknown id", request{path: "/incidents/nothing"}, want{status: 404}},
		{"a page too far", request{path: page + "?page=2"}, want{status: 404}},
		{"a page that is no number", request{path: page + "?page=0"}, want{status: 422, has: texts("page must be")}},
		{"a month that is none", request{path: "/history?month=2030-13"}, want{status: 422, has: texts("month must be")}},
	})

	p.takeBack(opened.ID, opened.UpdateID, "We lost a server.")
	for _, path := range texts("/", page, "/feed.atom") {
		p.do(request{path: path}).check(t, want{status: 200, has: texts("We lost a server."), lacks: texts("internal-host")})
	}

	p.tellMore(opened.ID, "resolved", "It is back.")
	p.tellMore(opened.ID, "postmortem", "# Cause\n\nA cable.")
	p.run(t, []row{
		{"it is past", request{path: "/"}, want{status: 200, has: texts("Past incidents", page, "with a postmortem"), lacks: texts("Open incidents", "It is back.")}},
		{"its page is at rest", request{path: page}, want{status: 200, has: texts("Postmortem", "<h4>Cause</h4>", "Resolved after", "Corrected"), lacks: texts("data-source")}},
	})
}

func TestMaintenanceLinksToItsTimeline(t *testing.T) {
	p := newPortal(t, setup{})
	p.submit(service.SetMaintenance{Reason: "A *big* upgrade.", ScheduledStartAt: new(time.Now().Add(time.Hour).Format(time.RFC3339))})
	page := "/incidents/" + p.view().MaintenanceWindows[0].ID
	p.run(t, []row{
		{"the notice", request{path: "/"}, want{status: 200, has: texts(`href="` + page + `"`)}},
		{"the timeline", request{path: page}, want{status: 200, has: texts("<p>A *big* upgrade.</p>", "Scheduled", "Planned from", "All components")}},
		{"the feed", request{path: "/feed.atom"}, want{status: 200, has: texts("Scheduled: A *big* upgrade.", "until further notice")}},
	})
}

func TestTheHistoryPagesByMonthInThePagesZone(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		p := newPortal(t, setup{open: open, configure: func(cfg *config.Config) { cfg.Page.Zone = time.FixedZone("JST", 9*60*60) }})
		// The newest starts at midnight in the page's zone, and the 150 before it in February.
		p.storePast(151, time.Date(2021, time.February, 28, 15, 0, 0, 0, time.UTC), time.Hour)
		month := func(query string) request { return request{path: "/history?month=" + query} }
		p.run(t, []row{
			{"this month", request{path: "/history"}, want{status: 200, has: texts("No incidents", "month=2021-03")}},
			{"from memory", month("2021-03"), want{status: 200, has: texts("March 2021", `past0"`, "month=2021-02"), lacks: texts(`past1"`, `rel="next"`)}},
			{"from the database", month("2021-02"), want{
				status: 200, has: texts(`past1"`, `past100"`, "100 of 150", "page=2", "month=2021-03", "Resolved after 5 min"), lacks: texts(`past0"`, `past101"`, "2021-01"),
			}},
			{"its second page", month("2021-02&page=2"), want{status: 200, has: texts(`past101"`, `past150"`, "50 of 150"), lacks: texts(`past100"`, "page=3")}},
			{"a page too far", month("2021-02&page=3"), want{status: 404}},
			{"before the first", month("1999-12"), want{status: 200, has: texts("No incidents", "month=2021-02")}},
			{"an old incident", request{path: "/incidents/past150"}, want{status: 200, has: texts("<strong>slow</strong>")}},
		})

		p.tell(service.CorrectIncident{ID: "past150", IncidentCorrection: service.IncidentCorrection{Title: new("Second thoughts")}})
		for _, path := range texts("/incidents/past150", "/history?month=2021-02&page=2") {
			p.do(request{path: path}).check(t, want{status: 200, has: texts("Second thoughts"), lacks: texts("(150)")})
		}
	})
}

func TestTheFirstVisitStaysWithin20KBInTheWorstHour(t *testing.T) {
	p := newPortal(t, setup{})
	p.storePast(10, time.Now().Add(-time.Hour), 24*time.Hour)
	for i := range 25 {
		id := p.tell(service.OpenIncident{Title: fmt.Sprint("Trouble ", incident.NewID()), Message: "It began.", Components: texts("api")}).ID
		for range 4 * (i / 22) {
			var noise bytes.Buffer
			for range 1000 {
				noise.WriteString(incident.NewID()[:5] + " ")
			}
			p.tellMore(id, "identified", noise.String())
		}
	}
	page := p.do(request{path: "/"}).check(t, want{status: 200, has: texts("Read the whole update", "2 earlier updates", "7 more open incidents")})
	total := 0
	for _, path := range append(page.assets(t), "/") {
		if strings.HasPrefix(path, "/feed") {
			continue
		}
		total += len(p.do(request{path: path, headers: headers{"Accept-Encoding": "gzip"}}).check(t, want{status: http.StatusOK}).body)
	}
	if t.Logf("%d bytes gzipped", total); total > 20_000 {
		t.Errorf("the page and its assets take %d bytes gzipped, want at most 20,000", total)
	}
}

func TestEveryPublicLinkKeepsTheSubPath(t *testing.T) {
	const base = "https://example.test/ops/status"
	p := newPortal(t, setup{base: base})
	p.storePast(2, time.Now().Add(-time.Hour), 40*24*time.Hour)
	p.submit(service.SetMaintenance{Reason: "An upgrade.", Blocking: new(false)})
	id, jar := p.tell(service.OpenIncident{Title: "Errors", Message: "It began."}).ID, p.signedIn(access.Maintainer)
	for _, route := range texts("/", "/history", "/incidents/"+id, "/console/embed") {
		page := p.do(request{path: p.site.Path(route), jar: jar}).check(t, want{status: 200})
		for _, address := range page.addresses(t, "a", "link", "script", "img") {
			if !strings.HasPrefix(address, "/ops/status/") && !strings.HasPrefix(address, base+"/") && !strings.HasPrefix(address, "#") {
				t.Errorf("%s links to %s", route, address)
			}
		}
	}
	p.do(request{path: p.site.Path("/feed.atom")}).check(t, want{status: 200, has: texts(`"`+base+"/feed.atom", `"`+base+"/incidents/"+id)})
}

// BenchmarkStoredIncidents shows what the number of stored incidents costs the public pages.
func BenchmarkStoredIncidents(b *testing.B) {
	for _, count := range []int{100, 10_000} {
		b.Run(fmt.Sprint("incidents=", count), func(b *testing.B) {
			p := newSizedPortal(b, 10)
			p.storePast(count, time.Now().Add(-time.Hour), 8*time.Hour)
			p.tell(service.OpenIncident{Title: "Errors", Message: strings.Repeat("We are **on it**.\n", 5000), Components: texts("api")})
			for _, path := range texts("/", "/history", "/incidents/past99", "/feed.atom", "/badge.svg", "/badge/api.svg") {
				b.Run("read"+path, func(b *testing.B) {
					b.ReportAllocs()
					sent := request{path: path, headers: headers{"Accept-Encoding": "gzip"}}
					p.do(sent).check(b, want{status: 200})
					for serve := serving(p.handler, p.newRequest(sent)); b.Loop(); {
						serve()
					}
				})
			}
			b.Run("write-and-rebuild", func(b *testing.B) {
				b.ReportAllocs()
				for i := 0; b.Loop(); i++ {
					p.submit(service.Pause{Scope: "trading", Reason: fmt.Sprintf("Step %d of the repair.", i)})
					p.do(request{path: "/", headers: headers{"Accept-Encoding": "gzip"}}).check(b, want{status: 200})
				}
			})
		})
	}
}
