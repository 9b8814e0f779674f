package status_test

import (
	"testing"

	"github.com/statusportal/portal/domain/status"
)

type bannerLook struct {
	Visible     bool
	Severity    string
	Dismissible bool
}

var bannerLooks = map[status.State]bannerLook{
	status.Operational: {false, "none", false},
	status.Degraded:    {true, "warning", true},
	status.Paused:      {true, "error", false},
	status.Maintenance: {true, "info", false},
}

func lookOf(banner status.Banner) bannerLook {
	return bannerLook{banner.Visible, banner.Severity, banner.Dismissible}
}

func TestBanner(t *testing.T) {
	outage := status.DeclareDegradation{Component: "api", Reason: text("Down"), Impact: status.MajorOutage}
	tests := []struct {
		setup          changes
		state          status.State
		badge, message string
	}{
		{nil, status.Operational, "Operational", "All systems are operational."},
		{changes{degrade("api"), pause("defi")}, status.Degraded, "Degraded", "DeFi: Checking defi\nAPI: Slow api"},
		{changes{outage}, status.Degraded, "Outage", "Down"},
		{changes{outage, pause("defi"), pause("trading")}, status.Paused, "Paused", "Checking trading"},
		{changes{pause("trading"), openWindow()}, status.Maintenance, "Maintenance", "Upgrading"},
	}
	for _, tt := range tests {
		t.Run(tt.badge, func(t *testing.T) {
			view := newPortal(t, tt.setup...).view()
			banner := view.Banner()
			equal(t, "look", lookOf(banner), bannerLooks[tt.state])
			equal(t, "state", banner.State, tt.state)
			equal(t, "words", []string{banner.BadgeText, banner.Title + ".", banner.Message}, []string{tt.badge, view.Summary, tt.message})
			equal(t, "retry", banner.RetryAfterSeconds, view.RetryAfterSeconds)
			equal(t, "capabilities", banner.Capabilities, view.Capabilities)
			equal(t, "banner of the decoded view", fromJSON[*status.PublicView](t, toJSON(t, view)).Banner(), banner)
		})
	}
}
