// Package status holds the rules of the portal: what state the system is in,
// how each view shows it, and what the gates let through.
//
// Everything here is pure. [Apply] turns facts and a change into new facts,
// and [Resolve] turns facts and a time into what the public sees.
package status

import (
	"slices"

	"github.com/statusportal/portal/domain/fault"
)

// A State is the condition of the system or of one component.
type State string

// The states, from the least severe.
const (
	Operational State = "operational"
	Degraded    State = "degraded"
	Paused      State = "paused"
	Maintenance State = "maintenance"
)

// Severity ranks the states from 0 to 3. Of several causes, the highest shows.
func (s State) Severity() int {
	return slices.Index([]State{Operational, Degraded, Paused, Maintenance}, s)
}

// An Impact says how badly a component's users are affected.
type Impact string

// The impacts, from the mildest.
const (
	NoImpact            Impact = "none"
	DegradedPerformance Impact = "degraded_performance"
	PartialOutage       Impact = "partial_outage"
	MajorOutage         Impact = "major_outage"
)

// Severity ranks the impacts from 0 to 3.
func (i Impact) Severity() int {
	return slices.Index([]Impact{NoImpact, DegradedPerformance, PartialOutage, MajorOutage}, i)
}

// IsOutage reports whether users are turned away, and not only slowed.
func (i Impact) IsOutage() bool { return i == PartialOutage || i == MajorOutage }

func (i Impact) checkDeclarable() error {
	if i.Severity() > 0 {
		return nil
	}
	return fault.Field("impact", "must be one of %s, %s or %s", DegradedPerformance, PartialOutage, MajorOutage)
}

// worse returns the more severe of two states or impacts.
func worse[T interface{ Severity() int }](a, b T) T {
	if b.Severity() > a.Severity() {
		return b
	}
	return a
}
