-- +goose Up
-- A SQLite file has one portal, so both tables stay empty. They keep the two schemas alike.
CREATE TABLE replicas (
    id               TEXT PRIMARY KEY,
    place            TEXT NOT NULL,
    name             TEXT NOT NULL,
    version          TEXT NOT NULL,
    schema_version   INTEGER NOT NULL,
    config_digest    TEXT NOT NULL,
    setup            TEXT NOT NULL,
    started_at       DATETIME NOT NULL,
    seen_at          DATETIME NOT NULL,
    revision         INTEGER NOT NULL,
    lags             BOOLEAN NOT NULL,
    stopping         BOOLEAN NOT NULL,
    report_serial    INTEGER NOT NULL,
    refresh_asked    INTEGER NOT NULL,
    refresh_answered INTEGER NOT NULL
);

-- What each replica's probes last found.
CREATE TABLE probe_reports (
    replica TEXT PRIMARY KEY REFERENCES replicas (id) ON DELETE CASCADE,
    report  BLOB NOT NULL
);
