package store

import (
	"encoding/json"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/uptime"
)

const newestStartFirst = "started_at DESC, id DESC"

// An IncidentPage selects part of the list of incidents, which runs newest first.
type IncidentPage struct {
	// Kind is empty for both.
	Kind incident.Kind
	// Before is the id of the last incident of the page before; empty for the first page.
	Before string
	Size   int
}

// Incidents returns a page of incidents.
func (tx *Tx) Incidents(page IncidentPage) ([]*incident.Incident, error) {
	query := tx.db.Order(newestStartFirst).Limit(page.Size)
	if page.Kind != "" {
		query = query.Where("kind = ?", page.Kind)
	}
	if page.Before != "" {
		query = query.Where("(started_at, id) < (SELECT started_at, id FROM incidents WHERE id = ?)", page.Before)
	}
	return tx.findIncidents(query)
}

// IncidentsByID returns those of the ids that are stored.
func (tx *Tx) IncidentsByID(ids ...string) (map[string]*incident.Incident, error) {
	byID := make(map[string]*incident.Incident, len(ids))
	for batch := range slices.Chunk(ids, upsertBatch) {
		found, err := tx.findIncidents(tx.db.Where("id IN ?", batch))
		if err != nil {
			return nil, err
		}
		for _, one := range found {
			byID[one.ID] = one
		}
	}
	return byID, nil
}

// RecentIncidents returns all that are open and the newest of each kind, newest
// first. It reads only those that are not among the known at their stored revision.
func (tx *Tx) RecentIncidents(known []*incident.Incident) ([]*incident.Incident, error) {
	const newestOfKind = " UNION SELECT * FROM (SELECT id, revision FROM incidents WHERE kind = ? ORDER BY " + newestStartFirst + " LIMIT ?) AS newest"
	var heads []struct {
		ID       string
		Revision int64
	}
	err := tx.db.Raw("SELECT id, revision FROM incidents WHERE resolved_at IS NULL"+newestOfKind+newestOfKind,
		incident.Unplanned, incident.RecentLength, incident.Maintenance, incident.RecentLength).Find(&heads).Error
	if err != nil {
		return nil, err
	}

	byID := make(map[string]*incident.Incident, len(known))
	for _, one := range known {
		byID[one.ID] = one
	}
	var (
		recent  []*incident.Incident
		missing []string
	)
	for _, head := range heads {
		if one := byID[head.ID]; one != nil && one.Revision == head.Revision {
			recent = append(recent, one)
		} else {
			missing = append(missing, head.ID)
		}
	}
	read, err := tx.IncidentsByID(missing...)
	for _, one := range read {
		recent = append(recent, one)
	}
	slices.SortFunc(recent, incident.NewestFirst)
	return recent, err
}

// StretchesAfter returns, by incident, the stretches of those that did harm after a time.
func (tx *Tx) StretchesAfter(horizon time.Time) (map[string][]*uptime.Stretch, error) {
	return findStretches(tx.db.Where("harm_ends_ms > ?", horizon.UnixMilli()))
}

// StretchesSince returns the stretches of each incident that has changed since a revision, also if it has none.
func (tx *Tx) StretchesSince(revision int64) (map[string][]*uptime.Stretch, error) {
	return findStretches(tx.db.Where("revision > ?", revision))
}

// findStretches scans its rows itself: a start reads one for each incident of
// the uptime's window, and GORM's mapping would add to each.
func findStretches(query *gorm.DB) (map[string][]*uptime.Stretch, error) {
	rows, err := query.Table(incidentRow{}.TableName()).Select("id", "title", "phases").Rows()
	if err != nil {
		return nil, err
	}
	defer rows.Close()

	var (
		stretches = make(map[string][]*uptime.Stretch)
		id, title string
		encoded   []byte
	)
	for rows.Next() {
		if err := rows.Scan(&id, &title, &encoded); err != nil {
			return nil, err
		}
		var phases []incident.Phase
		if len(encoded) > 0 {
			if err := json.Unmarshal(encoded, &phases); err != nil {
				return nil, err
			}
		}
		stretches[id] = uptime.StretchesOf(id, title, phases)
	}
	return stretches, rows.Err()
}

// findIncidents runs a query of incidents, and reads their updates.
func (tx *Tx) findIncidents(query *gorm.DB) ([]*incident.Incident, error) {
	found, err := find(query.Omit("phases"), incidentRow.incident)
	if err != nil {
		return nil, err
	}
	for batch := range slices.Chunk(found, upsertBatch) {
		ids, byID := make([]string, len(batch)), make(map[string]*incident.Incident, len(batch))
		for i, one := range batch {
			ids[i], byID[one.ID] = one.ID, one
		}
		var rows []incidentUpdateRow
		if err := tx.db.Where("incident_id IN ?", ids).Find(&rows).Error; err != nil {
			return nil, err
		}
		slices.SortFunc(rows, func(a, b incidentUpdateRow) int { return b.Ordinal - a.Ordinal })
		for _, row := range rows {
			one := byID[row.IncidentID]
			one.Updates = append(one.Updates, row.update())
		}
	}
	return found, nil
}
