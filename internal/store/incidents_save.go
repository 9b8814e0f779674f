package store

import (
	"slices"

	"github.com/statusportal/portal/domain/incident"
)

// An IncidentChange is an incident as it is stored, or nil, and as it is to be.
type IncidentChange struct{ Before, After *incident.Incident }

// SaveIncidents writes each incident, and those of its updates that differ.
func (tx *Tx) SaveIncidents(changes ...IncidentChange) error {
	var (
		incidents rowChanges[incidentRow]
		updates   rowChanges[incidentUpdateRow]
	)
	for _, change := range changes {
		incidents.written = append(incidents.written, newIncidentRow(change.After))
		change.compareUpdates(&updates)
	}
	if err := incidents.apply(tx); err != nil {
		return err
	}
	return updates.apply(tx)
}

func (c IncidentChange) compareUpdates(changes *rowChanges[incidentUpdateRow]) {
	var before []incident.Update
	if c.Before != nil {
		before = c.Before.Updates
	}
	after := c.After.Updates
	for place, update := range after {
		ordinal := len(after) - 1 - place
		if ordinal >= len(before) || !update.Equal(before[len(before)-1-ordinal]) {
			changes.written = append(changes.written, newIncidentUpdateRow(c.After.ID, ordinal, update))
		}
	}
	for _, old := range before {
		if !slices.ContainsFunc(after, func(u incident.Update) bool { return u.ID == old.ID }) {
			changes.removed = append(changes.removed, incidentUpdateRow{IncidentID: c.After.ID, ID: old.ID})
		}
	}
}
