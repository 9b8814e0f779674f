package handlers_test

import (
	"encoding/json"
	"encoding/xml"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/testenv"
)

// A feedEntry is an entry as feedparser reads it.
type feedEntry struct{ ID, Title, TitleType, Link, Content, Published, Updated string }

const readAtom = `
import feedparser, json, sys
feed = feedparser.parse(sys.stdin.buffer.read())
assert not feed.bozo and feed.version == "atom10", feed.get("bozo_exception")
assert feed.feed.id and feed.feed.title and feed.feed.author and feed.feed.updated_parsed
print(json.dumps([
    dict(id=e.id, title=e.title, titleType=e.title_detail.type, link=e.link, content=e.content[0].value, published=e.published, updated=e.updated)
    for e in feed.entries if e.published_parsed and e.updated_parsed]))
`

func (p *portal) feedEntries() (entries []feedEntry) {
	p.tb.Helper()
	// The system's packages are for its own Python, which need not be the first on PATH.
	const python = "/usr/bin/python3"
	if exec.Command(python, "-c", "import feedparser").Run() != nil {
		testenv.Missing(p.tb, "python3-feedparser")
	}
	feed := p.do(request{path: p.site.Path("/feed.atom")}).check(p.tb, want{status: 200, headers: headers{"Content-Type": "application/atom+xml; charset=utf-8"}})
	parser := exec.Command(python, "-c", readAtom)
	parser.Stdin, parser.Stderr = strings.NewReader(feed.body), p.tb.Output()
	output, err := parser.Output()
	must(p.tb, err)
	must(p.tb, json.Unmarshal(output, &entries))
	return entries
}

func TestAFeedReaderSeesACorrectionAsTheSameEntry(t *testing.T) {
	p := newPortal(t, setup{})
	if entries := p.feedEntries(); len(entries) != 0 {
		t.Fatalf("a new portal has the entries %+v", entries)
	}
	opened := p.tell(service.OpenIncident{Title: "Q&A ]]> p99 <2s \uFFFE", Message: "**Slow** & late"})
	p.tellMore(opened.ID, "resolved", "Fixed.")
	before := p.feedEntries()
	if len(before) != 2 || before[0].ID == before[1].ID {
		t.Fatalf("entries %+v", before)
	}
	first := before[1]
	if first.Title != "Investigating: Q&A ]]> p99 <2s \uFFFD" || first.TitleType != "text/plain" || first.Content != "<p><strong>Slow</strong> &amp; late</p>" ||
		first.Link != "http://portal.test/incidents/"+opened.ID+"#update-"+opened.UpdateID {
		t.Errorf("the first entry is %+v", first)
	}

	p.takeBack(opened.ID, opened.UpdateID, "Only slow.")
	after := p.feedEntries()
	if len(after) != 2 || after[0].ID != before[0].ID || after[1].ID != first.ID {
		t.Fatalf("the entries were %+v, and are %+v", before, after)
	}
	if got := after[1]; got.Content != "<p>Only slow.</p>" || got.Published != first.Published || got.Updated == first.Updated {
		t.Errorf("the corrected entry is %+v", got)
	}
}

func TestTheFeedIsBounded(t *testing.T) {
	p := newPortal(t, setup{})
	p.storePast(60, time.Now().Add(-time.Hour), time.Hour)
	if got := strings.Count(p.do(request{path: "/feed.atom"}).body, "<entry>"); got != 100 {
		t.Errorf("%d entries, want both updates of 50 incidents", got)
	}
	id := p.tell(service.OpenIncident{Title: "Errors", Message: "It began."}).ID
	for range 25 {
		p.tellMore(id, "identified", strings.Repeat("支付", 3000))
	}
	feed := p.do(request{path: "/feed.atom"}).check(t, want{status: 200, has: texts("Read the whole update")})
	if len(feed.body) > 300<<10 {
		t.Errorf("the feed has %d bytes", len(feed.body))
	}
}

// A drawnBadge is what an XML parser reads of a badge.
type drawnBadge struct {
	Width int      `xml:"width,attr"`
	Name  string   `xml:"aria-label,attr"`
	Texts []string `xml:"g>text"`
}

func (p *portal) badgeAt(path string) (drawn drawnBadge) {
	p.tb.Helper()
	got := p.do(request{path: path}).check(p.tb, want{status: 200, headers: headers{
		"Content-Type": "image/svg+xml; charset=utf-8", "Content-Security-Policy": "default-src 'none'",
	}})
	must(p.tb, xml.Unmarshal([]byte(got.body), &drawn))
	return drawn
}

func TestBadgesSayTheState(t *testing.T) {
	p := newPortal(t, setup{})
	wantNames := func(overall, payments, api string) {
		t.Helper()
		for path, name := range map[string]string{"/badge.svg": overall, "/badge/payments.svg": payments, "/badge/API.svg": api} {
			if got := p.badgeAt(path); got.Name != got.Texts[0]+": "+name || got.Texts[1] != name {
				t.Errorf("%s is %+v, want %s", path, got, name)
			}
		}
	}
	wantNames("Operational", "Operational", "Operational")
	p.tell(service.OpenIncident{Title: "Errors", Message: "It began.", Impact: "critical", Components: texts("payments")})
	wantNames("Major outage", "Major outage", "Operational")
	p.submit(service.SetMaintenance{Reason: "A repair.", AffectedScopes: texts("payments")})
	wantNames("Maintenance", "Maintenance", "Operational")

	p.run(t, []row{
		{"no component", request{path: "/badge/nothing.svg"}, want{status: 404}},
		{"no SVG", request{path: "/badge/api"}, want{status: 404}},
		{"the console offers them", request{path: "/console/embed", jar: p.signedIn(access.Maintainer)}, want{
			status: 200, has: texts("[![Status](http://portal.test/badge/api.svg)](http://portal.test/)", "http://portal.test/feed.atom"),
		}},
	})
}

func TestABadgesLabelStaysTextAndFits(t *testing.T) {
	labels := map[string]string{"markup": `<script>"a" & 'b'</script>`, "wide": "支付网关", "narrow": "mail", "long": strings.Repeat("long ", 40)}
	p := newPortal(t, setup{configure: func(cfg *config.Config) {
		for id, label := range labels {
			cfg.Catalog.Components = append(cfg.Catalog.Components, status.Component{ID: id, Label: label})
		}
	}})
	if got := p.badgeAt("/badge/markup.svg"); got.Texts[0] != labels["markup"] || got.Name != labels["markup"]+": Operational" {
		t.Errorf("got %+v", got)
	}
	if wide, narrow := p.badgeAt("/badge/wide.svg"), p.badgeAt("/badge/narrow.svg"); wide.Width-narrow.Width != 20 {
		t.Errorf("four wide characters take %d pixels and four narrow ones %d, want 20 between them", wide.Width, narrow.Width)
	}
	if got := p.badgeAt("/badge/long.svg"); got.Width > 400 || !strings.HasSuffix(got.Texts[0], "…") {
		t.Errorf("got %+v", got)
	}
}

func TestAReadyFeedBadgeOrPageAllocatesNextToNothing(t *testing.T) {
	// The race detector makes Echo's pool drop some contexts.
	const most = 3
	p := newSizedPortal(t, 10)
	p.storePast(1, time.Now().Add(-time.Hour), 0)
	for _, path := range texts("/feed.atom", "/badge.svg", "/badge/api.svg", "/history", "/incidents/past0") {
		if got := testing.AllocsPerRun(200, serving(p.handler, p.newRequest(request{path: path}))); got > most {
			t.Errorf("%s: %v allocations, want at most %d", path, got, most)
		}
	}
}
