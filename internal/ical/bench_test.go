package ical_test

import (
	"net/url"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/recurrence"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/ical"
	"github.com/statusportal/portal/views"
)

// BenchmarkRender has as many daily series as there can be.
func BenchmarkRender(b *testing.B) {
	situation := &status.Situation{Catalog: status.BuiltinCatalog()}
	for i := range status.MaxSeries {
		change := status.SetSeries{Reason: redact.New(redact.Known{}).Redact("Nightly backups"), Rule: recurrence.Rule{
			Zone: recurrence.Zone{Location: time.UTC}, Frequency: recurrence.Daily, Interval: 1, Clock: time.Duration(i) * time.Minute, Duration: time.Hour,
		}}
		outcome, err := status.Apply(situation.Catalog, situation.Facts, change, access.Host(), time.Now())
		if err != nil {
			b.Fatal(err)
		}
		situation.Facts = outcome.Facts
	}
	site := &views.Site{Title: "Status", Base: &url.URL{Scheme: "https", Host: "status.example"}}
	for b.Loop() {
		feed, err := ical.Render(site, situation)
		if err != nil {
			b.Fatal(err)
		}
		b.SetBytes(int64(len(feed)))
	}
}
