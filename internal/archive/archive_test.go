package archive_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/archive"
	"github.com/statusportal/portal/internal/snapshot"
	"github.com/statusportal/portal/views"
)

// A library is an archive over a database that counts its queries, and can be slow or away.
type library struct {
	*archive.Archive

	t         *testing.T
	site      *views.Site
	situation *status.Situation
	// old is the text of every incident whose id starts with "old".
	old             redact.Markdown
	delay           time.Duration
	away            bool
	queries, atOnce atomic.Int64
}

var march = time.Date(2030, time.March, 10, 0, 0, 0, 0, time.UTC)

func newLibrary(t *testing.T) *library {
	l := &library{t: t, old: markdownOf("It **broke**."), situation: &status.Situation{Catalog: status.BuiltinCatalog()}}
	l.site = &views.Site{Title: "Acme", Zone: time.UTC, Base: &url.URL{Scheme: "https", Host: "status.example"}}
	l.Archive = archive.New(database{l})
	return l
}

func markdownOf(raw string) redact.Markdown { return redact.New(redact.Known{}).RedactMarkdown(raw) }

func resolved(id string, messages ...redact.Markdown) *incident.Incident {
	one := &incident.Incident{ID: id, Kind: incident.Unplanned, Status: incident.Resolved, StartedAt: march, ResolvedAt: march}
	for i, message := range messages {
		one.Updates = append(one.Updates, incident.Update{ID: fmt.Sprint("u", i), Status: incident.Resolved, Message: message})
	}
	return one
}

type database struct{ *library }

func (d database) query() error {
	d.queries.Add(1)
	defer d.atOnce.Add(-1)
	if running := d.atOnce.Add(1); running > 2 {
		d.t.Errorf("%d queries run at once", running)
	}
	time.Sleep(d.delay)
	if d.away {
		return fault.New(fault.Unavailable, "away")
	}
	return nil
}

func (d database) Incident(_ context.Context, id string) (*incident.Incident, error) {
	if err := d.query(); err != nil {
		return nil, err
	}
	if !strings.HasPrefix(id, "old") {
		return nil, fault.New(fault.NotFound, "unknown")
	}
	return resolved(id, d.old), nil
}

func (d database) IncidentPeriod(context.Context, incident.PeriodQuery) (incident.Period, error) {
	return incident.Period{}, d.query()
}

func (l *library) page(id string, number int) (*snapshot.Resource, fault.Code) {
	page, err := l.Incident(l.t.Context(), l.site, l.situation, id, number)
	return page, fault.CodeOf(err)
}

func (l *library) want(id string, code fault.Code, text string) *snapshot.Resource {
	l.t.Helper()
	page, got := l.page(id, 1)
	if got != code || (page != nil && !strings.Contains(bodyOf(page), text)) {
		l.t.Fatalf("%s: code %q, want %q and a page with %q", id, got, code, text)
	}
	return page
}

func bodyOf(page *snapshot.Resource) string {
	recorder := httptest.NewRecorder()
	page.ServeHTTP(recorder, httptest.NewRequest(http.MethodGet, "/", nil))
	return recorder.Body.String()
}

func TestVisitorsWhoMissTogetherShareOneQuery(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLibrary(t)
		l.delay = time.Second
		var visitors sync.WaitGroup
		for range 50 {
			visitors.Go(func() {
				if _, code := l.page("old", 1); code != "" {
					t.Errorf("code %q", code)
				}
			})
		}
		visitors.Wait()
		if got := l.queries.Load(); got != 1 {
			t.Errorf("%d queries, want 1", got)
		}
	})
}

func TestAFloodOfUnknownIDsWaitsItsTurnOrIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLibrary(t)
		l.delay, l.situation.Recent = 300*time.Millisecond, []*incident.Incident{resolved("new")}
		var (
			flood   sync.WaitGroup
			refused atomic.Int64
		)
		for i := range 100 {
			flood.Go(func() {
				if _, code := l.page(fmt.Sprint("nothing", i), 1); code == fault.Unavailable {
					refused.Add(1)
				}
			})
		}
		synctest.Wait()
		began := time.Now()
		if l.want("new", "", "Resolved"); time.Since(began) > 0 {
			t.Error("a recent incident waited for the flood")
		}
		flood.Wait()
		if asked := l.queries.Load(); asked != 14 || refused.Load() != 86 {
			t.Errorf("%d were asked and %d refused, want 14 and 86", asked, refused.Load())
		}
	})
}

func TestEmptyMonthsPushOutNoPage(t *testing.T) {
	l := newLibrary(t)
	first := l.want("old", "", "broke")
	month := func(i int) *snapshot.Resource {
		page, err := l.Month(t.Context(), l.site, l.situation, 2000, time.Month(1+i), 1)
		if err != nil {
			t.Fatal(err)
		}
		return page
	}
	firstMonth := month(0)
	for i := range 500 {
		month(1 + i)
	}
	if month(0) == firstMonth || l.want("old", "", "broke") != first {
		t.Error("want the first empty month forgotten, and the incident kept")
	}
}

func TestWithoutTheDatabaseNothingIsCalledMissing(t *testing.T) {
	l := newLibrary(t)
	l.situation.Recent = []*incident.Incident{resolved("new", markdownOf("Fresh"))}
	l.want("old1", "", "broke")
	l.want("nothing", fault.NotFound, "")

	l.away = true
	l.want("NEW", "", "Fresh")
	l.want("old1", "", "broke")
	l.want("old2", fault.Unavailable, "")
	l.want("nothing", fault.Unavailable, "")
	l.want("no id", fault.NotFound, "")

	// It may have been corrected, and what was taken back must not be served.
	l.situation.Facts.IncidentRevision++
	l.want("old1", fault.Unavailable, "")
}

func TestAPageLastsUntilItsIncidentMayHaveChanged(t *testing.T) {
	l := newLibrary(t)
	l.situation.Recent = []*incident.Incident{resolved("new", markdownOf("Fresh"))}
	recent := l.want("new", "", "Fresh")
	l.want("old", "", "broke")

	l.old = markdownOf("Corrected")
	l.situation.Facts.IncidentRevision++
	l.want("old", "", "Corrected")
	if l.want("new", "", "Fresh") != recent {
		t.Error("an unchanged incident was rendered again")
	}
	l.situation.Recent[0] = resolved("new", markdownOf("Fresher"))
	l.want("new", "", "Fresher")
}

func TestALongTimelineComesInPages(t *testing.T) {
	l, long := newLibrary(t), markdownOf(strings.Repeat("word ", 20_000))
	l.situation.Recent = []*incident.Incident{resolved("new", long, long, long)}
	l.want("new", "", `href="/incidents/new?page=2"`)
	if page, _ := l.page("new", 2); !strings.Contains(bodyOf(page), "update-u2") || strings.Contains(bodyOf(page), "update-u1") {
		t.Error("the second page is not the third update alone")
	}
	if _, code := l.page("new", 3); code != fault.NotFound {
		t.Errorf("the third page has code %q", code)
	}
}
