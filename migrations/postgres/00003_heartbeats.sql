-- +goose Up
-- The last beat of each heartbeat dependency.
CREATE TABLE heartbeats (
    dependency TEXT PRIMARY KEY,
    beat_at    TIMESTAMPTZ NOT NULL
);
