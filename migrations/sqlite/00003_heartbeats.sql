-- +goose Up
-- The last beat of each heartbeat dependency.
CREATE TABLE heartbeats (
    dependency TEXT PRIMARY KEY,
    beat_at    DATETIME NOT NULL
);

-- When each was last given an interval to beat in, so that a restart gives no other.
CREATE TABLE heartbeat_graces (
    dependency TEXT PRIMARY KEY,
    granted_at DATETIME NOT NULL
);
