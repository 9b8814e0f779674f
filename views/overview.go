package views

import (
	"net/url"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
)

const (
	// extension is how much one click adds to a lock that is about to end.
	extension = 30 * time.Minute
	// recentEntries is how much of the history the overview shows.
	recentEntries = 5
	// alertsOnOverview is how many of the firing alerts it names.
	alertsOnOverview = 5
)

// A cause is something that an operator set, with the means to lift it.
type cause struct {
	title, message string
	look           look
	by             access.Actor
	since          time.Time
	isComing       bool
	// isLock causes refuse writes now. endName is empty if there is no end to show.
	isLock  bool
	endName string
	end     *time.Time

	// field and id name the cause to each of its routes.
	field, id            string
	editRoute, liftRoute string
	lift                 string
}

// causes returns what is set now, the highest first, and what is announced.
func causes(situation *status.Situation) (active, coming []cause) {
	view := situation.Public
	for _, window := range view.MaintenanceWindows {
		if found := windowCause(situation, window); found.isComing {
			coming = append(coming, found)
		} else {
			active = append(active, found)
		}
	}
	for _, shown := range view.PausedScopes {
		active = append(active, pauseCause(situation, shown))
	}
	for _, declared := range situation.Degradations() {
		component := view.Components[declared.Component]
		found := cause{
			title: component.Label, message: component.Problem, look: impactLook(declared.Impact),
			by: declared.DeclaredBy, since: declared.DeclaredAt,
			field: "componentId", id: component.ID, editRoute: "/console/degradation", liftRoute: "/console/degradation/clear",
			lift: "Mark " + component.Label + " as recovered",
		}
		if !declared.EstimatedRecoveryAt.IsZero() {
			found.endName, found.end = "Recovery expected by", &declared.EstimatedRecoveryAt
		}
		active = append(active, found)
	}
	return active, coming
}

func pauseCause(situation *status.Situation, shown status.PauseView) cause {
	pause := situation.PauseBehind(shown)
	return cause{
		title: shown.Label, message: shown.PublicReason, look: stateLook(status.Paused),
		by: pause.ActivatedBy, since: pause.ActivatedAt, isLock: true, endName: "Until", end: shown.ExpiresAt,
		field: "scope", id: shown.Scope, editRoute: "/console/pause", liftRoute: "/console/resume", lift: "Resume " + shown.Label,
	}
}

func windowCause(situation *status.Situation, shown status.WindowView) cause {
	found := cause{
		title: windowTitle(situation.Catalog, shown), message: shown.PublicMessage, look: windowLook(shown),
		by: situation.WindowBehind(shown).CreatedBy, since: shown.ScheduledStartAt,
		isComing: !shown.Active, isLock: shown.Locks(), endName: "Until", end: shown.EstimatedEndAt,
		field: "id", id: shown.ID, editRoute: "/console/maintenance", liftRoute: "/console/maintenance/clear", lift: "End maintenance",
	}
	if !shown.Blocking {
		found.title += " (refuses nothing)"
	}
	if found.isComing {
		found.lift = "Cancel maintenance"
	}
	return found
}

// elementID is the same from one rendering to the next, so that a live update keeps the focus.
func (c cause) elementID(part string) string { return part + "-" + c.field + "-" + c.id }

func (c cause) editLink() string { return c.editRoute + "?" + url.Values{c.field: {c.id}}.Encode() }

func (c cause) endsSoon(now time.Time) bool {
	return c.isLock && c.end != nil && c.end.Sub(now) <= status.EndingSoon
}

func (c cause) sinceName() string {
	if c.isComing {
		return "From"
	}
	return "Since"
}
