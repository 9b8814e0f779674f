package incident

import (
	"cmp"
	"slices"
	"time"
)

// A Phase is a stretch of time in which an incident had one impact on the same components.
type Phase struct {
	From time.Time `json:"from"`
	// Until is zero while it lasts.
	Until      time.Time `json:"until,omitzero"`
	Impact     Impact    `json:"impact"`
	Components []string  `json:"components"`
}

// Phases returns when the incident harmed components, oldest first. Maintenance has none.
func (i *Incident) Phases() []Phase {
	if i.Kind != Unplanned {
		return nil
	}
	var phases []Phase
	reaches := i.reaches()
	current, from := reaches[len(i.Updates)], i.StartedAt
	endAt := func(until time.Time) {
		if current.impact.Severity() > 0 && len(current.components) > 0 && (until.IsZero() || until.After(from)) {
			phases = append(phases, Phase{From: from, Until: until, Impact: current.impact, Components: current.components})
		}
	}
	for place, update := range slices.Backward(i.Updates) {
		next := reaches[place].during(update.Status)
		if next.equal(current) || (!i.ResolvedAt.IsZero() && update.At.After(i.ResolvedAt)) {
			continue
		}
		endAt(update.At)
		if current = next; update.At.After(from) {
			from = update.At
		}
	}
	endAt(i.ResolvedAt)
	return phases
}

// A reach is how badly an incident affects which components.
type reach struct {
	impact     Impact
	components []string
}

func (r reach) equal(other reach) bool {
	return r.impact == other.impact && slices.Equal(r.components, other.components)
}

// during returns what is left of the reach in a status.
func (r reach) during(status Status) reach {
	if status.IsOpen() {
		return r
	}
	return reach{}
}

func (r reach) statusOf(component string) string {
	if slices.Contains(r.components, component) {
		return r.impact.ComponentStatus()
	}
	return operational
}

func (r reach) after(update Update) reach {
	r.impact = cmp.Or(update.Impact, r.impact)
	if update.Components != nil {
		r.components = update.Components
	}
	return r
}

// reaches returns the reach from each update on, in their order, and last the one at the start.
// That is the earliest that any update names, or else the incident's own.
func (i *Incident) reaches() []reach {
	current := reach{i.Impact, i.Components}
	for _, update := range i.Updates {
		current = current.after(update)
	}
	reaches := make([]reach, len(i.Updates)+1)
	reaches[len(i.Updates)] = current
	for place, update := range slices.Backward(i.Updates) {
		current = current.after(update)
		reaches[place] = current
	}
	return reaches
}

// Latest returns the impact and components that the next update keeps, unless it names others.
func (i *Incident) Latest() (Impact, []string) {
	latest := i.reaches()[0]
	return latest.impact, latest.components
}

// widestReach returns the worst impact that the incident ever had, on all that it ever affected.
func (i *Incident) widestReach() reach {
	reaches, seen := i.reaches(), make(map[string]bool)
	widest := reach{reaches[0].impact, []string{}}
	for _, past := range slices.Backward(reaches) {
		if past.impact.Severity() > widest.impact.Severity() {
			widest.impact = past.impact
		}
		for _, component := range past.components {
			if !seen[component] {
				seen[component] = true
				widest.components = append(widest.components, component)
			}
		}
	}
	return widest
}

// losesItsStartTo reports that a new update would be the oldest, so that the
// change which it dates after the start would be taken to hold from the start.
func (i *Incident) losesItsStartTo(update Update) bool {
	if len(i.Updates) == 0 || !update.At.After(i.StartedAt) || !update.At.Before(i.Updates[len(i.Updates)-1].At) {
		return false
	}
	start := i.reaches()[len(i.Updates)]
	return !start.after(update).equal(start)
}

// pinReach notes on the oldest update how the incident began, before a new update changes that.
func (i *Incident) pinReach(update Update) {
	if len(i.Updates) == 0 {
		return
	}
	start, oldest := i.reaches()[len(i.Updates)], &i.Updates[len(i.Updates)-1]
	if update.Impact != "" {
		oldest.Impact = start.impact
	}
	if update.Components != nil {
		oldest.Components = append([]string{}, start.components...)
	}
}

// deriveShifts works out those of the newest updates, which are a beginning of i.Updates.
func (i *Incident) deriveShifts(newest []Update) {
	reaches := i.reaches()
	for place := range newest {
		var before reach
		if earlier := place + 1; earlier < len(i.Updates) {
			before = reaches[earlier].during(i.Updates[earlier].Status)
		}
		after := reaches[place].during(newest[place].Status)

		newest[place].Shifts = nil
		if after.equal(before) {
			continue
		}
		for _, component := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(before.components, after.components)))) {
			if from, to := before.statusOf(component), after.statusOf(component); from != to {
				newest[place].Shifts = append(newest[place].Shifts, Shift{component, from, to})
			}
		}
	}
}
