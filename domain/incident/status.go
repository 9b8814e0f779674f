package incident

import (
	"slices"

	"github.com/statusportal/portal/domain/fault"
)

// A Status is how far an incident, or maintenance, has come.
type Status string

// The statuses of an incident.
const (
	Investigating Status = "investigating"
	Identified    Status = "identified"
	Monitoring    Status = "monitoring"
	Resolved      Status = "resolved"
	Postmortem    Status = "postmortem"
)

// The statuses of maintenance.
const (
	Scheduled  Status = "scheduled"
	InProgress Status = "in_progress"
	Verifying  Status = "verifying"
	Completed  Status = "completed"
	// Cancelled maintenance never started.
	Cancelled Status = "cancelled"
)

// IsOpen reports whether more is to come.
func (s Status) IsOpen() bool {
	return s != Resolved && s != Postmortem && s != Completed && s != Cancelled
}

// An Impact says how badly users are affected.
type Impact string

// The impacts, from the mildest. Maintenance has one of its own.
const (
	NoImpact          Impact = "none"
	Minor             Impact = "minor"
	Major             Impact = "major"
	Critical          Impact = "critical"
	MaintenanceImpact Impact = "maintenance"
)

// Severity ranks an incident's impacts from 0 to 3, and any other as -1.
func (i Impact) Severity() int { return slices.Index([]Impact{NoImpact, Minor, Major, Critical}, i) }

const operational = "operational"

// ComponentStatus returns what the impact makes of a component, in the words of a [Shift].
func (i Impact) ComponentStatus() string {
	return []string{operational, "degraded_performance", "partial_outage", "major_outage"}[max(i.Severity(), 0)]
}

// check lets an impact that was left out pass.
func (i Impact) check() error {
	if i != "" && i.Severity() < 0 {
		return fault.Field("impact", "must be one of %s, %s, %s or %s", NoImpact, Minor, Major, Critical)
	}
	return nil
}

// check lets a status that was left out pass.
func (s Status) check() error {
	if s != "" && !slices.Contains([]Status{Investigating, Identified, Monitoring, Resolved}, s) {
		return fault.Field("status", "must be one of %s, %s, %s or %s", Investigating, Identified, Monitoring, Resolved)
	}
	return nil
}
