package e2e

import (
	"net/http"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
)

func TestCalendarInTheConsole(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	console := p.openConsole()
	console.ClickLink("Calendar")
	console.ClickLink("Add recurring maintenance")
	console.Fill("[name=reason]", "Weekly backups, password=hunter2")
	console.Check("[value=tuesday]")
	console.Fill("[name=timeZone]", "Asia/Kolkata")
	waitForPreview(console)
	wantEqual(t, "the dates in the preview", console.Count("#next-dates li"), 5)
	wantText(t, "the preview", console.Text("#preview"), "Every week on Tuesday at 03:00 Asia/Kolkata", "03:00 – 04:00 Asia/Kolkata")
	wantNoText(t, "the preview", console.Text("#preview"), "hunter2")
	console.CheckAccessibility()
	console.Check("[name=confirm]")
	console.ClickButton("Publish the series")
	console.WaitForText("The recurring maintenance is published.")

	first := *p.publicView().MaintenanceWindow
	row := "#" + first.ID
	console.Click(row + " [action$=skip] button")
	console.WaitForText("The occurrence is skipped.")
	wantEqual(t, "the next start", p.publicView().MaintenanceWindow.ScheduledStartAt, first.ScheduledStartAt.AddDate(0, 0, 7))
	console.Click(row + " [action$=skip] button")
	console.WaitForText("The occurrence is back.")

	console.Click(row + " summary")
	console.CheckAccessibility()
	console.Eval(`document.querySelector("`+row+` [name=scheduledStartAt]").stepUp(60)`, nil)
	console.Click(row + " .move .primary")
	console.WaitForText("The occurrence is moved")
	wantEqual(t, "the moved start", p.publicView().MaintenanceWindow.ScheduledStartAt, first.ScheduledStartAt.Add(time.Hour))
	wantText(t, "its row", console.Text(row), "04:00 – 05:00 Asia/Kolkata", "Moved")

	console.Click("#series summary")
	console.ClickButton("Remove this series")
	console.WaitForText("No maintenance is planned")
}

func TestOccurrenceLocksAndTheNextSurvivesARestart(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, with setup) {
		p := startPortal(t, with)
		first := p.change("/status/maintenance/series", fields{
			"reason": "Backups", "timeZone": "UTC", "frequency": "daily", "startTime": "03:00", "duration": "1h",
			"firstDate": time.Now().AddDate(0, 0, 3).Format(time.DateOnly),
		}).MaintenanceWindow
		p.change("/status/maintenance/occurrence/move", fields{"id": first.ID, "scheduledStartAt": fromNow(3 * time.Second)})
		p.waitForEntry(status.MaintenanceEnabled)
		p.restart()
		wantAnswer(t, "the status", p.get("/status"), http.StatusServiceUnavailable, first.ID)

		next := p.change("/status/maintenance/clear", nil).MaintenanceWindow
		wantEqual(t, "the next start", next.ScheduledStartAt, first.ScheduledStartAt.AddDate(0, 0, 1))
		wantAnswer(t, "the feed", p.get("/maintenance.ics"), http.StatusOK, "UID:"+first.ID, "UID:"+next.ID)
	})
}
