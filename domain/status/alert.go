package status

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/redact"
)

// MaxComponentAlerts is how many alerts can fire on one component.
const MaxComponentAlerts = 500

// An Alert is a monitoring system's word that a component is not working well.
type Alert struct {
	ID        string `json:"id"`
	Component string `json:"component"`
	Impact    Impact `json:"impact"`
	// Name is for operators, and Summary for the public. Either may be empty.
	Name    redact.Text `json:"name"`
	Summary redact.Text `json:"summary"`
	// Since is when the portal heard of it.
	Since time.Time `json:"since"`
}

// Title names the alert to operators.
func (a Alert) Title() string { return a.Name.Or(a.ID) }

// ImpactOfSeverity maps an alert's severity label. One that it does not know is the mildest.
func ImpactOfSeverity(severity string) Impact {
	switch NormalizeID(severity) {
	case "critical", "fatal", "emergency", "page", string(MajorOutage):
		return MajorOutage
	case "error", "major", "high", string(PartialOutage):
		return PartialOutage
	default:
		return DegradedPerformance
	}
}

// Alert returns the firing alert with this id.
func (f Facts) Alert(id string) (Alert, bool) {
	if alert := lookUp(f.Alerts, func(a Alert) bool { return a.ID == id }); alert != nil {
		return *alert, true
	}
	return Alert{}, false
}

// RankedAlerts puts first the alert that speaks for its component: the worst,
// then one that has words for the public, then the oldest.
func (f Facts) RankedAlerts() []Alert {
	isMute := func(a Alert) int { return pick(a.Summary.IsZero(), 1, 0) }
	return slices.SortedFunc(slices.Values(f.Alerts), func(a, b Alert) int {
		return cmp.Or(b.Impact.Severity()-a.Impact.Severity(), isMute(a)-isMute(b), a.Since.Compare(b.Since), strings.Compare(a.ID, b.ID))
	})
}

func alertProblems(catalog *Catalog, facts Facts) []problem {
	var problems []problem
	for _, alert := range facts.RankedAlerts() {
		if _, known := catalog.Component(alert.Component); known {
			problems = append(problems, problem{
				component: alert.Component, impact: alert.Impact, message: alert.Summary.Or(neutralProblem(alert.Impact)),
			})
		}
	}
	return problems
}
