package views_test

import (
	"bytes"
	"compress/gzip"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/static"
)

func TestUptimeMarkup(t *testing.T) {
	p := eventfulPast()
	page := string(p.render(t, p.summary()))
	for _, want := range []string{
		`aria-label="API, last 90 days. Operational: 86 days. Degraded: 1 day. Partial outage: 1 day. Major outage: 1 day. Maintenance: 1 day."`,
		`aria-label="DeFi, last 90 days. Operational: 25 days. No data: 65 days."`,
		"for API, details of 4 days",
		"<b>99.98%</b> uptime", "<b>100%</b> uptime", "No data yet",
		"Major outage <span>1 min</span>", "Degraded <span>3 h</span>", "Maintenance <span>1 h 30 min</span>",
		"Q&amp;A &lt;b&gt;replica&lt;/b&gt; is down.",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
	if strings.Contains(page, "style=") {
		t.Error("the page has an inline style, which its policy forbids")
	}
	if got, want := strings.Count(page, "tabindex"), len(p.catalog.Components); got != want {
		t.Errorf("the bars have %d tab stops, want %d", got, want)
	}
}

func TestUptimeIsLeftOutWithoutAHistory(t *testing.T) {
	page := string(eventfulPast().render(t, nil))
	if strings.Contains(page, "90 days") || strings.Contains(page, "Each bar") {
		t.Errorf("the page shows bars or their key:\n%s", page)
	}
}

// Caches and live.js both do less work for a page that stays the same.
func TestUptimeOfAQuietDayLeavesThePageAlone(t *testing.T) {
	p := eventfulPast()
	before := p.render(t, p.summary())
	p.now = p.now.Add(time.Minute)
	if !bytes.Equal(before, p.render(t, p.summary())) {
		t.Error("the page changed in a minute in which nothing happened")
	}
}

func TestUptimeKeepsThePageWithin20KB(t *testing.T) {
	p := eventfulPast()
	page := p.render(t, p.summary())
	total := gzippedSize(t, page)
	for _, link := range regexp.MustCompile(`/static/([^?]+)\?`).FindAllSubmatch(page, -1) {
		total += gzippedSize(t, static.Files()[string(link[1])].Content)
	}
	t.Logf("%d bytes gzipped", total)
	if total > 20_000 {
		t.Errorf("the page and its assets take %d bytes gzipped, want at most 20,000", total)
	}
}

func gzippedSize(t *testing.T, content []byte) int {
	t.Helper()
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	if _, err := writer.Write(content); err != nil {
		t.Fatal(err)
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.Len()
}

func BenchmarkUptimeOf500Components(b *testing.B) {
	p := largePast()
	b.Run("summarize", func(b *testing.B) {
		for b.Loop() {
			p.summary()
		}
	})
	b.Run("summarize and render", func(b *testing.B) {
		var page []byte
		for b.Loop() {
			page = p.render(b, p.summary())
		}
		b.ReportMetric(float64(len(page)), "bytes/page")
	})
}
