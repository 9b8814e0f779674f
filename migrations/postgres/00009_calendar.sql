-- +goose Up
-- An occurrence that is announced or running is a row of maintenance_windows.
CREATE TABLE maintenance_series (
    id              TEXT PRIMARY KEY,
    reason          TEXT NOT NULL,
    blocking        BOOLEAN NOT NULL,
    affected_scopes TEXT NOT NULL,
    recurrence      TEXT NOT NULL,
    marks           TEXT NOT NULL,
    horizon         TIMESTAMPTZ NOT NULL,
    changed_at      TIMESTAMPTZ NOT NULL,
    actor_id        TEXT NOT NULL,
    actor_name      TEXT NOT NULL,
    actor_role      TEXT NOT NULL
);
