package store

import (
	"context"
	"time"
)

// LastBeats returns the time of each heartbeat's last beat, by dependency id.
func (s *Store) LastBeats(ctx context.Context) (map[string]time.Time, error) {
	return s.heartbeatTimes(ctx, `SELECT dependency, beat_at AS moment FROM heartbeats`)
}

// SaveBeats stores each beat, unless a later one is there already.
func (s *Store) SaveBeats(ctx context.Context, beats map[string]time.Time) error {
	return s.saveHeartbeatTimes(ctx, beats, `INSERT INTO heartbeats (dependency, beat_at) VALUES (?, ?)
		ON CONFLICT (dependency) DO UPDATE SET beat_at = excluded.beat_at WHERE heartbeats.beat_at < excluded.beat_at`)
}

// LastGraces returns when each heartbeat's last grace began, by dependency id.
func (s *Store) LastGraces(ctx context.Context) (map[string]time.Time, error) {
	return s.heartbeatTimes(ctx, `SELECT dependency, granted_at AS moment FROM heartbeat_graces`)
}

// SaveGraces stores the start of each grace, unless a later one is there already.
func (s *Store) SaveGraces(ctx context.Context, graces map[string]time.Time) error {
	return s.saveHeartbeatTimes(ctx, graces, `INSERT INTO heartbeat_graces (dependency, granted_at) VALUES (?, ?)
		ON CONFLICT (dependency) DO UPDATE SET granted_at = excluded.granted_at WHERE heartbeat_graces.granted_at < excluded.granted_at`)
}

func (s *Store) heartbeatTimes(ctx context.Context, query string) (map[string]time.Time, error) {
	var rows []struct {
		Dependency string
		Moment     time.Time
	}
	if err := s.View(ctx, func(tx *Tx) error { return tx.db.Raw(query).Scan(&rows).Error }); err != nil {
		return nil, err
	}
	times := make(map[string]time.Time, len(rows))
	for _, row := range rows {
		times[row.Dependency] = row.Moment.UTC()
	}
	return times, nil
}

func (s *Store) saveHeartbeatTimes(ctx context.Context, times map[string]time.Time, upsert string) error {
	return s.Update(ctx, func(tx *Tx) error {
		for dependency, at := range times {
			if err := tx.db.Exec(upsert, dependency, at.UTC()).Error; err != nil {
				return err
			}
		}
		return tx.Signal(BeatsChanged)
	})
}
