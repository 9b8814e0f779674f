package e2e

import (
	"testing"

	"github.com/statusportal/portal/domain/status"
)

func TestUptimeBarsShowARealOutage(t *testing.T) {
	t.Parallel()
	api := startBackend(t)
	p := startPortal(t, api.behindAPI())
	visitor := p.openPage()
	const outageBar = `#bars-api [data-is="major"]`
	wantEqual(t, "the outage bars at first", visitor.Count(outageBar), 0)

	api.broken.Store(true)
	cause := p.waitForImpact("api", status.MajorOutage).Components["api"].Message
	api.broken.Store(false)
	p.waitForImpact("api", status.NoImpact)
	visitor.WaitFor(outageBar)

	p.restart()
	visitor.Reload()
	wantText(t, "the bars' label", visitor.Attribute("#bars-api", "aria-label"), "Major outage: 1 day", "No data")
	wantNoText(t, "another component's label", visitor.Attribute("#bars-cache", "aria-label"), "outage")
	figure := visitor.Text("#figure-api")
	wantText(t, "the figure", figure, "% uptime")
	wantNoText(t, "the figure", figure, "100")

	visitor.Click("#figure-api")
	wantText(t, "the list of days", visitor.Text("#days-api"), "Major outage", cause)
}
