-- +goose Up
-- The alerts that degrade a component.
CREATE TABLE alerts (
    id        TEXT PRIMARY KEY,
    component TEXT NOT NULL,
    impact    TEXT NOT NULL,
    name      TEXT NOT NULL,
    summary   TEXT NOT NULL,
    since     TIMESTAMPTZ NOT NULL
);

-- The last word on each alert, also on those that resolved or match nothing.
CREATE TABLE alert_sightings (
    id          TEXT PRIMARY KEY,
    disposition TEXT NOT NULL,
    name        TEXT NOT NULL,
    labels      TEXT NOT NULL,
    starts_at   TIMESTAMPTZ,
    seen_at     TIMESTAMPTZ NOT NULL
);
