package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/internal/testenv/browser"
)

func TestPageIsCompleteWithoutJavaScript(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	end, start := fromNow(time.Hour), fromNow(48*time.Hour)
	p.change("/status/degradation", fields{"componentId": "cache", "reason": "Pages load slowly.", "impact": "partial_outage"})
	p.change("/pause-control/activate", fields{"scope": "trading", "reason": "Bids & asks don't match.", "expiresAt": end})
	p.change("/status/maintenance", fields{"reason": "An upgrade.", "scheduledStartAt": start})

	visitor := browser.Start(t)
	visitor.SetJavaScript(false)
	visitor.Visit(p.url("/"))

	const layout = "2 Jan 2006, 15:04 UTC"
	wantEqual(t, "the headline", visitor.Text("h1"), "Some services are paused")
	wantText(t, "the notices", visitor.Text("#notices"),
		"Bids & asks don't match.", end.Format(layout), "Pages load slowly.", "An upgrade.", start.Format(layout))
	wantEqual(t, "the number of components", visitor.Count("#components .rows > li"), len(p.publicView().Components))
	// Each state is in words, and not in colour alone.
	for id, state := range map[string]string{"api": "Operational", "cache": "Partial outage", "trading": "Paused"} {
		wantText(t, "the row of "+id, visitor.Text("#component-"+id), state)
	}
	wantNoText(t, "the page", visitor.Text("body"), "lost contact")
}

func TestPageShowsTimesInTheVisitorsZone(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{files: map[string]string{"portal.yaml": "page: {timezone: Asia/Tokyo}"}})
	year := time.Now().Year() + 2
	pauseUntil := func(hour int) {
		end := time.Date(year, time.March, 4, hour, 0, 0, 0, time.UTC)
		p.change("/pause-control/activate", fields{"scope": "trading", "reason": "A long break.", "expiresAt": end})
	}
	pauseUntil(20)

	visitor := browser.Start(t)
	visitor.SetTimeZone("Asia/Kolkata")
	visitor.Visit(p.url("/"))
	visitor.WaitForText(fmt.Sprintf("Mar 5, %d, 1:30 AM GMT+5:30", year))

	pauseUntil(22)
	visitor.WaitForText(fmt.Sprintf("Mar 5, %d, 3:30 AM GMT+5:30", year))
	wantNoText(t, "the page", visitor.Text("body"), "JST", "UTC")

	visitor.SetJavaScript(false)
	visitor.Reload()
	visitor.WaitForText(fmt.Sprintf("5 Mar %d, 07:00 JST", year))
}

func TestPageAnnouncesChanges(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	visitor := p.openPage()
	const announcer = "#announcer[role=status]"
	wantEqual(t, "the announcement on arrival", visitor.Text(announcer), "")
	calmIcon := visitor.Attribute("#icon", "href")

	p.change("/pause-control/activate", fields{"scope": "trading", "reason": "A break."})
	visitor.WaitForText("Some services are paused")

	wantEqual(t, "the announcement", visitor.Text(announcer), "Status updated. We have paused Trading.")
	wantEqual(t, "the tab's title", visitor.Text("title"), "Some services are paused · System status")
	wantNoText(t, "the tab's icon", visitor.Attribute("#icon", "href"), calmIcon)
}

func TestPageSaysWhenItHasLostContact(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	p.change("/pause-control/activate", fields{"scope": "trading", "reason": "A break."})
	visitor := p.openPage()
	seen := recordPage(t, visitor)

	p.kill()
	visitor.WaitForText("This page has lost contact.")
	wantText(t, "the alert", strings.Join(strings.Fields(visitor.Text("[role=alert]")), " "), "M UTC, and keeps trying")
	wantEqual(t, "the headline meanwhile", visitor.Text("h1"), "Some services are paused")

	p.start()
	visitor.WaitForNoText("lost contact")
	p.change("/pause-control/resume", fields{"scope": "trading"})
	visitor.WaitForText("All systems operational")
	wantText(t, "the page that was first loaded", seen(), "All systems operational")
}

func TestPageFollowsAPortalThatLostItsData(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	p.change("/pause-control/activate", fields{"scope": "trading", "reason": "A break."})
	visitor := p.openPage()
	visitor.WaitForText("Some services are paused")

	p.kill()
	must(t, os.RemoveAll(filepath.Join(p.folder, "data")))
	p.start()

	// The page believes an older status only after several polls.
	visitor.SetTimeout(time.Minute)
	visitor.WaitForText("All systems operational")
	wantEqual(t, "the announcement", visitor.Text("#announcer"), "Status updated. All systems are operational.")
}

func TestPageShowsTheOperatorsTitleAndLogo(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{files: map[string]string{
		"portal.yaml": `page: {title: "Fish & <Chips>", logo: logo.svg, homepage: "https://www.chips.example"}`,
		"logo.svg":    `<svg xmlns="http://www.w3.org/2000/svg" width="48" height="24"><rect width="48" height="24"/></svg>`,
	}})
	visitor := p.openPage()

	wantEqual(t, "the tab's title", visitor.Text("title"), "All systems operational · Fish & <Chips>")
	wantEqual(t, "the masthead", visitor.Text(".brand"), "Fish & <Chips>")
	wantEqual(t, "the homepage", visitor.Text(`a[href="https://www.chips.example"]`), "chips.example")
	var width int
	visitor.Eval(`document.querySelector(".brand img").naturalWidth`, &width)
	wantEqual(t, "the width of the logo as loaded", width, 48)
}
