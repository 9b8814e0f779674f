-- +goose Up
-- Each component's open interval.
CREATE TABLE uptime_components (
    component       TEXT PRIMARY KEY,
    first_seen      TIMESTAMPTZ NOT NULL,
    shown_condition INTEGER NOT NULL,
    shown_cause     TEXT NOT NULL,
    lock_condition  INTEGER NOT NULL,
    lock_cause      TEXT NOT NULL,
    since           TIMESTAMPTZ NOT NULL
);

-- Closed intervals, rolled up. Time up is what remains, so a day that was wholly up has no row.
-- Days count from 1970-01-01.
CREATE TABLE uptime_days (
    component         TEXT NOT NULL,
    day               INTEGER NOT NULL,
    no_data_ms        BIGINT NOT NULL,
    maintenance_ms    BIGINT NOT NULL,
    degraded_ms       BIGINT NOT NULL,
    paused_ms         BIGINT NOT NULL,
    partial_outage_ms BIGINT NOT NULL,
    major_outage_ms   BIGINT NOT NULL,
    causes            TEXT,
    PRIMARY KEY (component, day)
);
