package views_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/views"
)

// A past is a portal with a history. Its clock stands at noon on 15 April 2027.
type past struct {
	news    *views.News
	catalog *status.Catalog
	view    *status.PublicView
	ledger  uptime.Ledger
	now     time.Time
}

// An episode is a time for which a component was not up.
type episode struct {
	daysAgo int
	length  time.Duration
	shown   status.ComponentView
}

func impaired(impact status.Impact, problem string) status.ComponentView {
	return status.ComponentView{State: status.Degraded, Impact: impact, Problem: problem}
}

func locked(state status.State, message string) status.ComponentView {
	return status.ComponentView{State: state, Impact: status.NoImpact, Message: message}
}

func newPast(catalog *status.Catalog) *past {
	now := time.Date(2027, time.April, 15, 12, 0, 0, 0, time.UTC)
	return &past{
		catalog: catalog, view: status.Resolve(catalog, status.Facts{ChangedAt: now}, now), now: now,
		ledger: uptime.Ledger{Records: map[string]*uptime.Record{}},
	}
}

// live gives a component its age in days and its episodes, oldest first. A day's first starts at 02:00.
func (p *past) live(id string, age int, episodes ...episode) {
	var (
		ledger uptime.Ledger
		at     time.Time
	)
	observe := func(shown status.ComponentView) {
		ledger = ledger.Observe(&status.PublicView{Components: map[string]status.ComponentView{id: shown}}, at, time.UTC)
	}
	at = p.now.AddDate(0, 0, -age)
	observe(p.view.Components[id])
	for _, next := range episodes {
		if start := p.now.AddDate(0, 0, -next.daysAgo).Add(-10 * time.Hour); start.After(at) {
			at = start
		}
		observe(next.shown)
		at = at.Add(next.length)
		observe(p.view.Components[id])
	}
	p.ledger.Records[id] = ledger.Records[id]
}

func (p *past) summary() *uptime.Summary { return p.ledger.Summarize(nil, p.catalog, p.now, time.UTC) }

func (p *past) render(tb testing.TB, history *uptime.Summary) []byte {
	tb.Helper()
	var page bytes.Buffer
	if err := views.PublicPage(uptimeSite(), p.catalog, p.view, history, p.news, new(views.Rows)).Render(tb.Context(), &page); err != nil {
		tb.Fatal(err)
	}
	return page.Bytes()
}

func uptimeSite() *views.Site {
	return &views.Site{Title: "Example", Zone: time.UTC, Base: &url.URL{Scheme: "http", Host: "localhost"}}
}

// eventfulPast has every kind of day in the built-in catalog. Reconciliation has no data.
func eventfulPast() *past {
	p := newPast(status.BuiltinCatalog())
	upgrade := episode{33, 90 * time.Minute, locked(status.Maintenance, "We are upgrading the database.")}
	p.live("api", 200,
		episode{89, time.Minute, impaired(status.MajorOutage, "Requests are failing.")},
		episode{61, 3 * time.Hour, impaired(status.DegradedPerformance, "Responses are slower than usual.")},
		upgrade,
		episode{0, 25 * time.Minute, impaired(status.PartialOutage, "Some requests from Europe time out while we move traffic to another region.")},
		episode{0, 65 * time.Minute, impaired(status.DegradedPerformance, "Responses are slower than usual.")},
	)
	p.live("database", 200, upgrade, episode{12, 47 * time.Minute, impaired(status.MajorOutage, "Q&A <b>replica</b> is down.")})
	p.live("cache", 200)
	p.live(status.WorkersComponent, 200, upgrade)
	p.live("trading", 200, upgrade, episode{20, 30 * time.Hour, locked(status.Paused, "Trading is paused while we check prices.")})
	p.live("payments", 200, episode{70, 8 * time.Minute, impaired(status.PartialOutage, "Card payments are failing.")}, upgrade)
	p.live("withdrawals", 200, upgrade)
	p.live("defi", 24)
	p.live("oracle", 200, upgrade, episode{5, 4 * time.Hour, impaired(status.DegradedPerformance, "Prices are delayed.")})
	return p
}

// largePast has 500 components, each with up to ten episodes.
func largePast() *past {
	catalog := &status.Catalog{}
	for i := range 500 {
		catalog.Components = append(catalog.Components, status.Component{
			ID: fmt.Sprint("service-", i), Label: fmt.Sprint("Service ", i), Group: fmt.Sprint("Group ", i/25),
		})
	}
	kinds := []status.ComponentView{
		impaired(status.DegradedPerformance, "Responses are slower than usual."),
		impaired(status.PartialOutage, "Some requests are failing."),
		impaired(status.MajorOutage, "This service is not responding."),
		locked(status.Maintenance, "We are upgrading the database."),
	}
	p, random := newPast(catalog), rand.New(rand.NewPCG(1, 2))
	for _, component := range catalog.Components {
		episodes := make([]episode, random.IntN(11))
		for i := range episodes {
			episodes[i] = episode{random.IntN(uptime.Window), time.Duration(1+random.IntN(120)) * time.Minute, kinds[random.IntN(len(kinds))]}
		}
		slices.SortFunc(episodes, func(a, b episode) int { return b.daysAgo - a.daysAgo })
		p.live(component.ID, 200, episodes...)
	}
	return p
}
