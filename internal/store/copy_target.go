package store

import "time"

const never = "FALSE"

// userMade narrows, for the tables that a portal fills by being started, which
// rows somebody made. In any other table all do. Whatever an operator or a token
// does to one of these is also in the audit trail.
var userMade = map[string]string{
	"audit_entries":   `action <> 'signin.fail'`,
	"enrolment_links": `email <> ''`,

	"status_head": never, "markers": never, "signing_keys": never,
	"state_history": never, "component_changes": never, "uptime_components": never, "uptime_days": never,
	"dependency_health": never, "heartbeat_graces": never, "alerts": never, "alert_sightings": never,
	"escalation_revisions": never, "escalation_levels": never, "escalation_transitions": never,
	"notices": never, "deliveries": never, "subscriber_counts": never,
}

// TablesInUse returns the names of those that hold something that somebody made.
func (d *Dump) TablesInUse() (names []string, err error) {
	for _, table := range d.Tables {
		if table.IsTransient() {
			continue
		}
		rows := `SELECT 1 FROM ` + quoted(table.Name)
		if condition, narrows := userMade[table.Name]; narrows {
			rows += ` WHERE ` + condition
		}
		var isInUse bool
		if err := d.db.Raw(`SELECT EXISTS (` + rows + `)`).Row().Scan(&isInUse); err != nil {
			return nil, failedCopy(err)
		}
		if isInUse {
			names = append(names, table.Name)
		}
	}
	return names, nil
}

// LeaseEnd returns until when a portal has claimed the lead in background jobs;
// zero if none has. One that runs renews its claim, and one that stops gives it up.
func (d *Dump) LeaseEnd() (time.Time, error) {
	hasLeader, err := d.hasTable("river_leader")
	if err != nil || !hasLeader {
		return time.Time{}, err
	}
	type leaseRow struct{ ExpiresAt time.Time }
	end, err := findOrZero(d.db.Table("river_leader"), func(r leaseRow) time.Time { return r.ExpiresAt })
	return end, failedCopy(err)
}
