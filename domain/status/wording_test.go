package status_test

import (
	"testing"

	"github.com/statusportal/portal/domain/status"
)

func TestSummary(t *testing.T) {
	for want, setup := range map[string]changes{
		"All systems are operational.":                                            nil,
		"We have paused Trading.":                                                 {pause("trading")},
		"We have paused DeFi, and are seeing problems with API and Cache.":        {pause("defi"), degrade("cache"), degrade("api")},
		"We are seeing problems with API, Database, Cache and 2 more.":            {degrade("api"), degrade("cache"), degrade("defi"), degrade("oracle"), degrade("database")},
		"We have paused all services, and changes are on hold.":                   {pause("all"), pause("defi")},
		"We are carrying out maintenance, and changes are on hold until it ends.": {pause("all"), openWindow()},
	} {
		equal(t, "summary", newPortal(t, setup...).view().Summary, want)
	}
}

func TestUnreadableReasonGetsNeutralWords(t *testing.T) {
	secret := text("postgres://app:hunter2@db/orders")
	view := newPortal(t, status.PauseScope{Scope: "defi", Reason: secret}, status.SetMaintenance{Reason: secret},
		status.DeclareDegradation{Component: "api", Reason: secret}).view()
	equal(t, "pause", view.PausedScopes[0].PublicReason, "This is paused for now.")
	equal(t, "window", view.MaintenanceWindow.PublicMessage, "We are carrying out maintenance.")
	equal(t, "degradation", view.Components["api"].Problem, "This may be slower or less reliable than usual.")
}
