package views

import "github.com/statusportal/portal/domain/status"

// A tone is a colour together with an icon's shape, so that colour never stands alone.
type tone string

const (
	toneOK          tone = "ok"
	toneDegraded    tone = "degraded"
	toneOutage      tone = "outage"
	tonePaused      tone = "paused"
	toneMaintenance tone = "maintenance"
	// toneConsole is the icon of pages that show no state.
	toneConsole tone = "console"
)

// A look is how a state is shown.
type look struct {
	tone  tone
	label string
}

func stateLook(state status.State) look {
	switch state {
	case status.Maintenance:
		return look{toneMaintenance, "Maintenance"}
	case status.Paused:
		return look{tonePaused, "Paused"}
	case status.Degraded:
		return look{toneDegraded, "Degraded"}
	default:
		return look{toneOK, "Operational"}
	}
}

func impactLook(impact status.Impact) look {
	switch impact {
	case status.MajorOutage:
		return look{toneOutage, "Major outage"}
	case status.PartialOutage:
		return look{toneOutage, "Partial outage"}
	default:
		return stateLook(status.Degraded)
	}
}

// A Standing is a state in a word or two, for what is drawn outside the pages.
type Standing struct {
	Label string
	// Tone is ok, degraded, outage, paused or maintenance.
	Tone string
}

func (l look) standing() Standing { return Standing{Label: l.label, Tone: string(l.tone)} }

// StandingOf returns the overall state.
func StandingOf(view *status.PublicView) Standing {
	return ComponentStanding(status.ComponentView{State: view.State, Impact: view.WorstImpact()})
}

// ComponentStanding returns the state that leads a component's row.
func ComponentStanding(component status.ComponentView) Standing {
	return componentLooks(component)[0].standing()
}

// componentLooks returns a component's state, and its outage if a lock would hide that.
func componentLooks(component status.ComponentView) []look {
	if component.State == status.Degraded {
		return []look{impactLook(component.Impact)}
	}
	looks := []look{stateLook(component.State)}
	if component.Impact.IsOutage() {
		looks = append(looks, impactLook(component.Impact))
	}
	return looks
}

func windowLook(window status.WindowView) look {
	if window.Active {
		return look{toneMaintenance, "In progress"}
	}
	return look{toneMaintenance, "Scheduled"}
}

// headline returns the state at a glance.
func headline(view *status.PublicView) look {
	switch worst := view.WorstImpact(); {
	case view.State == status.Maintenance:
		return look{toneMaintenance, "Under maintenance"}
	case view.ReadOnly():
		return look{tonePaused, "All services are paused"}
	case view.State == status.Paused:
		return look{tonePaused, "Some services are paused"}
	case worst.IsOutage():
		return look{toneOutage, "Some systems are down"}
	case view.State == status.Degraded:
		return look{toneDegraded, "Some systems are degraded"}
	default:
		return look{toneOK, "All systems operational"}
	}
}
