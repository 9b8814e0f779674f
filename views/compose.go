package views

import (
	"slices"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
)

// The fields and values by which the forms for a change talk to their handler.
const (
	// PublishField is sent by the button that publishes, with the fingerprint of the preview.
	PublishField = "publish"
	// ConfirmField is ticked to agree to locking everything.
	ConfirmField = "confirm"
	// ZoneField names the time zone of the form's exact times.
	ZoneField = "zone"
	// StartField and EndField hold a duration, nothing, or AtExactTime.
	StartField  = "start"
	EndField    = "end"
	AtExactTime = "at"
	// EditField is set in a form that edits what exists, to EditsActive or EditsComing.
	EditField   = "edit"
	EditsActive = "active"
	EditsComing = "coming"
	// InstantSuffix makes the name of an exact time's twin in UTC, from which a script can change its zone.
	InstantSuffix = "Instant"
	// LocalTimeLayout is that of a datetime-local control.
	LocalTimeLayout = "2006-01-02T15:04"
)

// A Draft is a change that an operator is composing.
type Draft struct {
	Form

	Catalog *status.Catalog
	// Preview is nil until the form is valid.
	Preview *Preview
}

// A Preview is what a draft would do.
type Preview struct {
	Reason        redact.Preview
	Before, After *status.PublicView
	// Repeat is nil unless the change updates a lock that is already there.
	Repeat *status.Repeat
	// Fingerprint changes with anything that the operator should see first.
	Fingerprint string
}

// LocksEverything reports whether the change would refuse every write at a
// time when that was not yet planned.
func (p *Preview) LocksEverything() bool {
	_, wasAll := p.Before.Pause(status.AllScope)
	_, isAll := p.After.Pause(status.AllScope)
	return (isAll && !wasAll) || slices.ContainsFunc(p.newWindows(), func(w status.WindowView) bool { return w.Blocking })
}

// newWindows returns those that the change adds, moves or makes blocking.
func (p *Preview) newWindows() []status.WindowView {
	return slices.DeleteFunc(slices.Clone(p.After.MaintenanceWindows), func(after status.WindowView) bool {
		return slices.ContainsFunc(p.Before.MaintenanceWindows, func(before status.WindowView) bool {
			return before.ID == after.ID && before.Blocking == after.Blocking && before.ScheduledStartAt.Equal(after.ScheduledStartAt)
		})
	})
}

// comingWindows returns the windows yet to start that the draft is about.
func (d Draft) comingWindows() []status.WindowView {
	fresh := d.Preview.newWindows()
	return slices.DeleteFunc(slices.Clone(d.Preview.After.MaintenanceWindows), func(w status.WindowView) bool {
		isFresh := slices.ContainsFunc(fresh, func(other status.WindowView) bool { return other.ID == w.ID })
		return w.Active || (!isFresh && w.ID != d.Get("id"))
	})
}

// wording returns the first text for a form that makes something, and the second for one that edits.
func (d Draft) wording(ifNew, ifEdit string) string {
	if d.Has(EditField) {
		return ifEdit
	}
	return ifNew
}

// isUnfinished reports that the problem is only a field that has not been filled in yet.
func (d Draft) isUnfinished() bool { return d.Problem.Field != "" && d.Get(d.Problem.Field) == "" }

// subjects returns what a form can be about: in an edit, only what it edits.
func (d Draft) subjects(control field, options []option) []option {
	return slices.DeleteFunc(options, func(o option) bool { return d.Has(EditField) && o.value != d.Get(control.name) })
}

func removedAnything(parts []redact.Part) bool {
	return slices.ContainsFunc(parts, func(part redact.Part) bool { return part.Removed })
}

func reasonField() field {
	return field{
		name: "reason", label: "What should the public read?", subject: "The reason",
		hint: "Secrets, internal hosts and stack traces are taken out before anything is stored. Check the preview.",
	}
}

func endOptions(ifOpen string) []option {
	return []option{
		{"", ifOpen}, {"15m", "15 min"}, {"30m", "30 min"}, {"1h", "1 hour"}, {"4h", "4 hours"}, {AtExactTime, "Pick a time"},
	}
}

func scopeOptions(catalog *status.Catalog) []option {
	options := make([]option, len(catalog.Scopes))
	for i, scope := range catalog.Scopes {
		options[i] = option{scope.ID, scope.Label}
	}
	return options
}

// pausable also offers a scope that is being edited and has since left the catalog.
func pausable(draft Draft) []option {
	options := append(scopeOptions(draft.Catalog), option{status.AllScope, "All services"})
	if _, known := draft.Catalog.Scope(draft.Get("scope")); draft.Has(EditField) && !known {
		options = append(options, option{draft.Get("scope"), draft.Get("scope")})
	}
	return options
}

// shownScopeOptions leaves out the scopes that no component follows.
func shownScopeOptions(catalog *status.Catalog) []option {
	return slices.DeleteFunc(scopeOptions(catalog), func(scope option) bool {
		return !slices.ContainsFunc(catalog.Components, func(c status.Component) bool { return c.Scope == scope.value })
	})
}

func componentOptions(catalog *status.Catalog) []option {
	options := make([]option, len(catalog.Components))
	for i, component := range catalog.Components {
		options[i] = option{component.ID, component.Label}
		if component.Group != "" {
			options[i].label = component.Group + ": " + component.Label
		}
	}
	return options
}

func impactOptions() []option {
	var options []option
	for _, impact := range []status.Impact{status.DegradedPerformance, status.PartialOutage, status.MajorOutage} {
		options = append(options, option{string(impact), impactLook(impact).label})
	}
	return options
}
