package service

import (
	"context"
	"slices"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
)

// Incident returns an incident or the timeline of maintenance. A recent one comes from memory.
func (s *Service) Incident(ctx context.Context, id string) (found *incident.Incident, err error) {
	id = status.NormalizeID(id)
	if situation := s.Situation(); situation != nil {
		if found = byID(situation.Recent, id); found != nil {
			return found, nil
		}
	}
	if !incident.IsID(id) {
		return nil, errNoIncident()
	}
	err = s.options.Store.View(ctx, func(tx *store.Tx) error {
		found, err = needIncident(tx, nil, id)
		return err
	})
	return found, err
}

// Incidents returns a page of all incidents and maintenance, by their start and newest first.
func (s *Service) Incidents(ctx context.Context, page store.IncidentPage) (found []*incident.Incident, err error) {
	if page.Before != "" && !incident.IsID(page.Before) {
		return nil, fault.Field("before", "must be the id of an incident")
	}
	err = s.options.Store.View(ctx, func(tx *store.Tx) error {
		found, err = tx.Incidents(page)
		return err
	})
	return found, err
}

func byID(incidents []*incident.Incident, id string) *incident.Incident {
	if i := slices.IndexFunc(incidents, func(one *incident.Incident) bool { return one.ID == id }); i >= 0 {
		return incidents[i]
	}
	return nil
}

// findIncident looks among the recent ones first, and returns nil if there is no such incident.
func findIncident(tx *store.Tx, recent []*incident.Incident, id string) (*incident.Incident, error) {
	if found := byID(recent, id); found != nil {
		return found, nil
	}
	stored, err := tx.IncidentsByID(id)
	return stored[id], err
}

// needIncident is findIncident for an id that someone sent.
func needIncident(tx *store.Tx, recent []*incident.Incident, id string) (*incident.Incident, error) {
	if id = status.NormalizeID(id); !incident.IsID(id) {
		return nil, errNoIncident()
	}
	found, err := findIncident(tx, recent, id)
	if err == nil && found == nil {
		return nil, errNoIncident()
	}
	return found, err
}

func errNoIncident() error { return fault.New(fault.NotFound, "There is no incident with that id.") }
