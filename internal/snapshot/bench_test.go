package snapshot_test

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/hub"
	"github.com/statusportal/portal/internal/snapshot"
	"github.com/statusportal/portal/views"
)

// troubledPast gives each component an outage on one day in every so many.
func troubledPast(catalog *status.Catalog, now time.Time, every int) uptime.Ledger {
	var past uptime.Ledger
	random, calm := rand.New(rand.NewPCG(1, 2)), status.Resolve(catalog, status.Facts{}, now)
	for daysAgo := uptime.Window; daysAgo > 0; daysAgo-- {
		var facts status.Facts
		for _, component := range catalog.Components {
			if random.IntN(every) == 0 {
				facts.Degradations = append(facts.Degradations, status.Degradation{Component: component.ID, Impact: status.PartialOutage})
			}
		}
		at := now.AddDate(0, 0, -daysAgo)
		past = past.Observe(status.Resolve(catalog, facts, at), at, time.UTC)
		past = past.Observe(calm, at.Add(time.Duration(1+random.IntN(120))*time.Minute), time.UTC)
	}
	return past
}

// BenchmarkRebuild is the most that can follow a change: the JSON, the push, the page with every row anew, and their gzip.
func BenchmarkRebuild(b *testing.B) {
	now := time.Date(2027, time.April, 15, 12, 0, 0, 0, time.UTC)
	site := &views.Site{Title: "Example", Zone: time.UTC, Base: &url.URL{Scheme: "http", Host: "localhost"}}
	for _, size := range []struct{ components, every int }{{10, 18}, {500, 18}, {500, 3}} {
		b.Run(fmt.Sprintf("components=%d/bad-days=%d", size.components, uptime.Window/size.every), func(b *testing.B) {
			catalog := new(status.Catalog)
			for i := range size.components {
				catalog.Components = append(catalog.Components, status.Component{
					ID: fmt.Sprint("service-", i), Label: fmt.Sprint("Service ", i), Group: fmt.Sprint("Region ", i/25),
				})
			}
			past := troubledPast(catalog, now, size.every)
			facts, packed := status.Facts{ChangedAt: now}, http.Header{"Accept-Encoding": {"gzip"}}
			for b.Loop() {
				publisher := snapshot.NewPublisher(site, new(hub.Hub), slog.New(slog.NewTextHandler(b.Output(), nil)))
				publisher.Publish(&status.Situation{Catalog: catalog, Facts: facts, Public: status.Resolve(catalog, facts, now)}, past)
				serve(publisher.Current().Status, http.MethodGet, "/", packed)
				serve(pageOf(b, publisher.Current()), http.MethodGet, "/", packed)
			}
		})
	}
}
