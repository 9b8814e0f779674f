package views_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/views"
)

func TestKeptRowsGiveThePageThatNewOnesDo(t *testing.T) {
	p := eventfulPast()
	history := p.summary()
	var rows views.Rows
	var last []byte
	for i, change := range []func(){
		func() {},
		func() { p.view = status.Resolve(p.catalog, status.Facts{ChangedAt: p.now, Stale: true}, p.now) },
		func() { p.catalog.Components[0].Description = "What apps talk to." },
		func() {
			p.live("cache", 200, episode{3, time.Hour, impaired(status.MajorOutage, "Down.")})
			history = p.summary()
		},
		func() { history = nil },
	} {
		change()
		var page bytes.Buffer
		if err := views.PublicPage(uptimeSite(), p.catalog, p.view, history, nil, &rows).Render(t.Context(), &page); err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(page.Bytes(), p.render(t, history)) || bytes.Equal(page.Bytes(), last) {
			t.Errorf("after change %d, the page is not the one that new rows give", i)
		}
		last = page.Bytes()
	}
}
