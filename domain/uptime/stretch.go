package uptime

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
)

// A Stretch is a phase of an incident. Stretches are kept apart from what was
// observed, and laid over it only in a [Summary]. So an incident can be
// back-dated or corrected, and leaves no trace of what it said before.
type Stretch struct {
	Span

	Incident   string   `json:"incident"`
	Cause      string   `json:"cause"`
	Components []string `json:"components"`
}

// StretchesOf returns the stretches of an incident. One that lasts has the highest possible end.
func StretchesOf(id, title string, phases []incident.Phase) []Stretch {
	stretches := make([]Stretch, len(phases))
	for i, phase := range phases {
		span := Span{conditionOf(status.ImpactOf(phase.Impact)), phase.From.UnixMilli(), math.MaxInt64}
		if !phase.Until.IsZero() {
			span.Until = phase.Until.UnixMilli()
		}
		stretches[i] = Stretch{Span: span, Incident: id, Cause: shorten(title), Components: phase.Components}
	}
	return stretches
}

// Horizon returns a time that is before the window in every zone.
func Horizon(now time.Time) time.Time { return now.AddDate(0, 0, -Window-1) }

// Restate returns the ledger with these stretches, by incident, in place of those that it had for them.
func (l Ledger) Restate(restated map[string][]Stretch, now time.Time) Ledger {
	horizon := Horizon(now).UnixMilli()
	var added []Stretch
	for _, stretches := range restated {
		added = append(added, stretches...)
	}
	slices.SortFunc(added, compareStretches)

	merged := make([]Stretch, 0, len(l.Stretches)+len(added))
	for _, kept := range l.Stretches {
		for len(added) > 0 && compareStretches(added[0], kept) < 0 {
			merged, added = append(merged, added[0]), added[1:]
		}
		if _, isReplaced := restated[kept.Incident]; !isReplaced {
			merged = append(merged, kept)
		}
	}
	l.Stretches = slices.DeleteFunc(append(merged, added...), func(s Stretch) bool { return s.Until < horizon })
	return l
}

func compareStretches(a, b Stretch) int {
	if a.From != b.From {
		return cmp.Compare(a.From, b.From)
	}
	return strings.Compare(a.Incident, b.Incident)
}

// A harm is time in which the worst incident on a component was the same.
type harm struct {
	Span

	cause string
}

// harmByComponent returns each component's harms in from..until, in order and without overlap.
func (l Ledger) harmByComponent(from, until time.Time) map[string][]harm {
	sweeps := make(map[string]*sweep)
	for _, stretch := range l.Stretches {
		span := stretch.within(from.UnixMilli(), until.UnixMilli())
		if span.length() == 0 {
			continue
		}
		for _, component := range stretch.Components {
			if sweeps[component] == nil {
				sweeps[component] = &sweep{}
			}
			sweeps[component].add(harm{span, stretch.Cause})
		}
	}
	harms := make(map[string][]harm, len(sweeps))
	for component, s := range sweeps {
		s.advance(until.UnixMilli())
		harms[component] = s.harms
	}
	return harms
}

// A sweep flattens harms that come in order of their start.
type sweep struct {
	at int64
	// longest is, for each condition, the harm so far that ends last.
	longest [MajorOutage + 1]harm
	harms   []harm
}

func (s *sweep) add(next harm) {
	s.advance(next.From)
	if next.Until > s.longest[next.Condition].Until {
		s.longest[next.Condition] = next
	}
}

func (s *sweep) advance(to int64) {
	for condition := MajorOutage; condition > Up; condition-- {
		worst := s.longest[condition]
		if worst.Span = worst.within(s.at, to); worst.length() > 0 {
			s.harms, s.at = append(s.harms, worst), worst.Until
		}
	}
	s.at = to
}
