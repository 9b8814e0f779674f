package store

import (
	"context"
	"time"
)

type heartbeatRow struct {
	Dependency string `gorm:"primaryKey"`
	BeatAt     time.Time
}

func (heartbeatRow) TableName() string { return "heartbeats" }

// LastBeats returns the time of each heartbeat's last beat, by dependency id.
func (s *Store) LastBeats(ctx context.Context) (map[string]time.Time, error) {
	var rows []heartbeatRow
	if err := s.View(ctx, func(tx *Tx) error { return tx.db.Find(&rows).Error }); err != nil {
		return nil, err
	}
	beats := make(map[string]time.Time, len(rows))
	for _, row := range rows {
		beats[row.Dependency] = row.BeatAt.UTC()
	}
	return beats, nil
}

// SaveBeats stores each beat, unless a later one is there already.
func (s *Store) SaveBeats(ctx context.Context, beats map[string]time.Time) error {
	const upsert = `INSERT INTO heartbeats (dependency, beat_at) VALUES (?, ?)
		ON CONFLICT (dependency) DO UPDATE SET beat_at = excluded.beat_at WHERE heartbeats.beat_at < excluded.beat_at`
	return s.Update(ctx, func(tx *Tx) error {
		for dependency, at := range beats {
			if err := tx.db.Exec(upsert, dependency, at.UTC()).Error; err != nil {
				return err
			}
		}
		return nil
	})
}
