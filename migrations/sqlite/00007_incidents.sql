-- +goose Up
ALTER TABLE status_head ADD COLUMN incident_revision BIGINT NOT NULL DEFAULT 0;

-- A row's revision is that of the change that wrote it, so that a replica reads only what it lacks.
ALTER TABLE uptime_components ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;
ALTER TABLE uptime_days ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;
ALTER TABLE uptime_days ADD COLUMN spans TEXT;
CREATE INDEX uptime_days_revision ON uptime_days (revision);

-- Incidents, and the timelines of maintenance. resolved_at is NULL while one is open.
-- phases is what it adds to the uptime, and harm_ends_ms the Unix time at which the last of them ends.
CREATE TABLE incidents (
    id              TEXT PRIMARY KEY,
    kind            TEXT NOT NULL,
    title           TEXT NOT NULL,
    status          TEXT NOT NULL,
    impact          TEXT NOT NULL,
    components      TEXT,
    started_at      DATETIME NOT NULL,
    resolved_at     DATETIME,
    created_at      DATETIME NOT NULL,
    updated_at      DATETIME NOT NULL,
    scheduled_for   DATETIME,
    scheduled_until DATETIME,
    authored        BOOLEAN NOT NULL,
    phases          TEXT,
    harm_ends_ms    BIGINT NOT NULL,
    revision        BIGINT NOT NULL
);
CREATE INDEX incidents_started_at ON incidents (started_at, id);
CREATE INDEX incidents_kind_started_at ON incidents (kind, started_at, id);
CREATE INDEX incidents_open ON incidents (id) WHERE resolved_at IS NULL;
CREATE INDEX incidents_harm_ends_ms ON incidents (harm_ends_ms);
CREATE INDEX incidents_revision ON incidents (revision);

-- ordinal counts from the oldest update of a timeline.
CREATE TABLE incident_updates (
    incident_id TEXT NOT NULL,
    id          TEXT NOT NULL,
    ordinal     INTEGER NOT NULL,
    status      TEXT NOT NULL,
    message     TEXT NOT NULL,
    at          DATETIME NOT NULL,
    created_at  DATETIME NOT NULL,
    updated_at  DATETIME NOT NULL,
    shifts      TEXT,
    impact      TEXT NOT NULL,
    components  TEXT,
    PRIMARY KEY (incident_id, id)
);

-- The little of each open incident that is among the facts.
CREATE TABLE open_incidents (
    id         TEXT PRIMARY KEY,
    title      TEXT NOT NULL,
    status     TEXT NOT NULL,
    impact     TEXT NOT NULL,
    components TEXT,
    started_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    excerpt    TEXT NOT NULL
);

CREATE TABLE incident_templates (
    id         TEXT PRIMARY KEY,
    name       TEXT NOT NULL,
    title      TEXT NOT NULL,
    message    TEXT NOT NULL,
    status     TEXT NOT NULL,
    impact     TEXT NOT NULL,
    components TEXT
);
