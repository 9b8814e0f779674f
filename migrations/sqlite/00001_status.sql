-- +goose Up
CREATE TABLE status_head (
    id             INTEGER PRIMARY KEY CHECK (id = 1),
    revision       BIGINT NOT NULL,
    recorded_state TEXT NOT NULL,
    changed_at     DATETIME
);
INSERT INTO status_head (id, revision, recorded_state) VALUES (1, 0, 'operational');

CREATE TABLE pauses (
    scope        TEXT PRIMARY KEY,
    impact       TEXT NOT NULL,
    reason       TEXT NOT NULL,
    actor_id     TEXT NOT NULL,
    actor_name   TEXT NOT NULL,
    actor_role   TEXT NOT NULL,
    activated_at DATETIME NOT NULL,
    term         TEXT NOT NULL
);

CREATE TABLE maintenance_windows (
    id              TEXT PRIMARY KEY,
    reason          TEXT NOT NULL,
    blocking        BOOLEAN NOT NULL,
    affected_scopes TEXT NOT NULL,
    starts_at       DATETIME NOT NULL,
    term            TEXT NOT NULL,
    start_recorded  BOOLEAN NOT NULL,
    actor_id        TEXT NOT NULL,
    actor_name      TEXT NOT NULL,
    actor_role      TEXT NOT NULL
);

CREATE TABLE degradations (
    component             TEXT PRIMARY KEY,
    impact                TEXT NOT NULL,
    reason                TEXT NOT NULL,
    actor_id              TEXT NOT NULL,
    actor_name            TEXT NOT NULL,
    actor_role            TEXT NOT NULL,
    declared_at           DATETIME NOT NULL,
    estimated_recovery_at DATETIME
);

CREATE TABLE component_changes (
    component  TEXT PRIMARY KEY,
    changed_at DATETIME NOT NULL
);

CREATE TABLE state_history (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    changed_at DATETIME NOT NULL,
    from_state TEXT NOT NULL,
    to_state   TEXT NOT NULL,
    "trigger"  TEXT NOT NULL,
    actor_id   TEXT NOT NULL,
    actor_name TEXT NOT NULL,
    actor_role TEXT NOT NULL,
    headline   TEXT NOT NULL,
    reason     TEXT NOT NULL,
    note       TEXT NOT NULL
);

CREATE TABLE audit_entries (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    at         DATETIME NOT NULL,
    actor_id   TEXT NOT NULL,
    actor_name TEXT NOT NULL,
    actor_role TEXT NOT NULL,
    address    TEXT NOT NULL,
    action     TEXT NOT NULL,
    target     TEXT NOT NULL,
    detail     TEXT NOT NULL
);

CREATE TABLE idempotency_keys (
    key_hash     TEXT PRIMARY KEY,
    request_hash TEXT NOT NULL,
    answer       TEXT NOT NULL,
    expires_at   DATETIME NOT NULL
);
CREATE INDEX idempotency_keys_expires_at ON idempotency_keys (expires_at);
