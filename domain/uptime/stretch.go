package uptime

import (
	"cmp"
	"iter"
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
func StretchesOf(id, title string, phases []incident.Phase) []*Stretch {
	stretches := make([]*Stretch, len(phases))
	for i, phase := range phases {
		span := Span{conditionOf(status.ImpactOf(phase.Impact)), phase.From.UnixMilli(), math.MaxInt64}
		if !phase.Until.IsZero() {
			span.Until = phase.Until.UnixMilli()
		}
		stretches[i] = &Stretch{Span: span, Incident: id, Cause: shorten(title), Components: phase.Components}
	}
	return stretches
}

// Horizon returns a time that is before the window in every zone.
func Horizon(now time.Time) time.Time { return now.AddDate(0, 0, -Window-1) }

// Restate returns the ledger with these stretches, by incident, in place of those that it had for them.
func (l Ledger) Restate(restated map[string][]*Stretch, now time.Time) Ledger {
	horizon := Horizon(now).UnixMilli()
	var added []*Stretch
	for _, stretches := range restated {
		added = append(added, stretches...)
	}
	slices.SortFunc(added, compareStretches)

	merged := make([]*Stretch, 0, len(l.Stretches)+len(added))
	for _, kept := range l.Stretches {
		for len(added) > 0 && compareStretches(added[0], kept) < 0 {
			merged, added = append(merged, added[0]), added[1:]
		}
		if _, isReplaced := restated[kept.Incident]; !isReplaced {
			merged = append(merged, kept)
		}
	}
	l.Stretches = slices.DeleteFunc(append(merged, added...), func(s *Stretch) bool { return s.Until < horizon })
	return l
}

func compareStretches(a, b *Stretch) int {
	if a.From != b.From {
		return cmp.Compare(a.From, b.From)
	}
	return strings.Compare(a.Incident, b.Incident)
}

// stretchesByComponent keeps their order.
func (l Ledger) stretchesByComponent() map[string][]*Stretch {
	byComponent := make(map[string][]*Stretch)
	for _, stretch := range l.Stretches {
		for _, component := range stretch.Components {
			byComponent[component] = append(byComponent[component], stretch)
		}
	}
	return byComponent
}

// restatedSince returns the components whose stretches are not those of an earlier ledger, or went on after a time.
func (l Ledger) restatedSince(earlier Ledger, since time.Time) map[string]bool {
	restated := make(map[string]bool)
	mark := func(stretch *Stretch) {
		for _, component := range stretch.Components {
			restated[component] = true
		}
	}
	gone := make(map[*Stretch]bool, len(earlier.Stretches))
	for _, stretch := range earlier.Stretches {
		gone[stretch] = true
	}
	for _, stretch := range l.Stretches {
		if !gone[stretch] || stretch.Until > since.UnixMilli() {
			mark(stretch)
		}
		delete(gone, stretch)
	}
	for stretch := range gone {
		mark(stretch)
	}
	return restated
}

// flatten yields, in order and without overlap, each time in from..until in
// which the worst of some stretches was the same, with its cause.
func flatten(stretches []*Stretch, from, until int64) iter.Seq2[Span, string] {
	return func(yield func(Span, string) bool) {
		// longest is, for each condition, the stretch so far that ends last.
		var longest [MajorOutage + 1]Stretch
		at := from
		advance := func(to int64) bool {
			for condition := MajorOutage; condition > Up; condition-- {
				if span := longest[condition].within(at, to); span.length() > 0 {
					if at = span.Until; !yield(span, longest[condition].Cause) {
						return false
					}
				}
			}
			at = max(at, to)
			return true
		}
		for _, next := range stretches {
			if !advance(min(next.From, until)) {
				return
			}
			if next.Until > longest[next.Condition].Until {
				longest[next.Condition] = *next
			}
		}
		advance(until)
	}
}
