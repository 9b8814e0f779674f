package views

import (
	"html"
	"strings"

	"github.com/statusportal/portal/domain/status"
)

// sampleBanners are made up, so that there is something to preview while all is operational.
func sampleBanners() []status.Banner {
	views := []status.PublicView{{
		State:        status.Paused,
		Summary:      "We have paused Payments.",
		PausedScopes: []status.PauseView{{State: status.Paused, PublicReason: "Our card processor is not answering."}},
	}, {
		State:      status.Degraded,
		Summary:    "We are seeing problems with API.",
		Components: map[string]status.ComponentView{"api": {Problem: "Requests are slower than usual."}},
	}, {
		State:             status.Maintenance,
		Summary:           "We are carrying out maintenance, and changes are on hold until it ends.",
		MaintenanceWindow: &status.WindowView{PublicMessage: "We are upgrading the database."},
	}}
	banners := make([]status.Banner, len(views))
	for i, view := range views {
		view.Capabilities = map[string]bool{status.CapabilityName("payments"): view.State == status.Degraded}
		banners[i] = view.Banner()
	}
	return banners
}

// sampleBanner returns the sample for a state, or the first if there is none.
func sampleBanner(state status.State) status.Banner {
	samples := sampleBanners()
	for _, sample := range samples {
		if sample.State == state {
			return sample
		}
	}
	return samples[0]
}

func (s *Site) widgetTag() string {
	return `<script async src="` + html.EscapeString(s.URL("/widget.js")) + `"></script>`
}

// widgetPolicy is what a site's Content-Security-Policy must allow for the widget.
func (s *Site) widgetPolicy() string {
	origin := s.Base.Scheme + "://" + s.Base.Host
	return "script-src " + origin + ";\nconnect-src " + origin + " " + strings.Replace(origin, "http", "ws", 1)
}

// badgeMarkdown is the badge at a route, as a link to the page.
func (s *Site) badgeMarkdown(route string) string {
	return "[![Status](" + s.URL(route) + ")](" + s.URL("/") + ")"
}
