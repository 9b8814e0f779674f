package incident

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
