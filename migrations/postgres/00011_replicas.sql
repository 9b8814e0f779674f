-- +goose Up
-- Both tables are about running portals alone, so a backup has no use for them.
CREATE TABLE replicas (
    id               TEXT PRIMARY KEY,
    place            TEXT NOT NULL,
    name             TEXT NOT NULL,
    version          TEXT NOT NULL,
    schema_version   BIGINT NOT NULL,
    config_digest    TEXT NOT NULL,
    setup            TEXT NOT NULL,
    started_at       TIMESTAMPTZ NOT NULL,
    seen_at          TIMESTAMPTZ NOT NULL,
    revision         BIGINT NOT NULL,
    lags             BOOLEAN NOT NULL,
    stopping         BOOLEAN NOT NULL,
    report_serial    BIGINT NOT NULL,
    refresh_asked    BIGINT NOT NULL,
    refresh_answered BIGINT NOT NULL
);

-- What each replica's probes last found. It is replaced within seconds, so it is kept out of the WAL.
CREATE UNLOGGED TABLE probe_reports (
    replica TEXT PRIMARY KEY REFERENCES replicas (id) ON DELETE CASCADE,
    report  BYTEA NOT NULL
);
