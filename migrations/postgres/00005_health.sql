-- +goose Up
-- Only the dependencies that are amiss have a row.
CREATE TABLE dependency_health (
    dependency TEXT PRIMARY KEY,
    state      TEXT NOT NULL
);

CREATE TABLE markers (
    id                  INTEGER PRIMARY KEY CHECK (id = 1),
    alive_at            TIMESTAMPTZ,
    credentials_version TEXT NOT NULL
);
INSERT INTO markers (id, credentials_version) VALUES (1, 'initial');
