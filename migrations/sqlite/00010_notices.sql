-- +goose Up
-- Addresses and tokens are sealed, and found by a keyed hash.
CREATE TABLE subscribers (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    address_hash TEXT NOT NULL UNIQUE,
    token_hash   TEXT NOT NULL UNIQUE,
    sealed       BLOB NOT NULL,
    confirmed_at DATETIME NOT NULL
);

-- A subscriber with no row here hears of everything.
CREATE TABLE subscriber_components (
    subscriber_id BIGINT NOT NULL REFERENCES subscribers (id) ON DELETE CASCADE,
    component     TEXT NOT NULL,
    PRIMARY KEY (subscriber_id, component)
);

-- A request that was used keeps no address, and still counts against its mailbox.
CREATE TABLE subscription_requests (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    token_hash   TEXT NOT NULL UNIQUE,
    address_hash TEXT NOT NULL,
    mailbox_hash TEXT NOT NULL,
    sealed       BLOB,
    components   TEXT,
    expires_at   DATETIME NOT NULL
);
CREATE INDEX subscription_requests_mailbox_hash ON subscription_requests (mailbox_hash);
CREATE INDEX subscription_requests_expires_at ON subscription_requests (expires_at);

CREATE TABLE notices (
    id         TEXT PRIMARY KEY,
    event      TEXT NOT NULL,
    title      TEXT NOT NULL,
    content    TEXT NOT NULL,
    created_at DATETIME NOT NULL
);

CREATE TABLE deliveries (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    notice_id       TEXT NOT NULL REFERENCES notices (id),
    destination     TEXT NOT NULL,
    name            TEXT NOT NULL,
    state           TEXT NOT NULL,
    attempts        BIGINT NOT NULL,
    reason          TEXT NOT NULL,
    reached         BIGINT NOT NULL,
    last_subscriber BIGINT NOT NULL,
    sent            BIGINT NOT NULL,
    refused         BIGINT NOT NULL,
    deferred        BIGINT NOT NULL,
    queued_at       DATETIME NOT NULL,
    updated_at      DATETIME NOT NULL,
    retry_at        DATETIME
);
CREATE INDEX deliveries_line ON deliveries (state, destination, id);
CREATE INDEX deliveries_notice_id ON deliveries (notice_id);
