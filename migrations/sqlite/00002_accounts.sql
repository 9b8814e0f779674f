-- +goose Up
CREATE TABLE users (
    id              TEXT PRIMARY KEY,
    email           TEXT NOT NULL UNIQUE,
    role            TEXT NOT NULL,
    password_hash   TEXT NOT NULL,
    sealed_totp     BLOB,
    spent_step      BIGINT NOT NULL,
    recovery_hashes TEXT,
    wrong_codes     TEXT,
    closed_until    DATETIME,
    created_at      DATETIME NOT NULL,
    signed_in_at    DATETIME
);

CREATE TABLE enrolment_links (
    id          TEXT PRIMARY KEY,
    hash        TEXT NOT NULL UNIQUE,
    email       TEXT NOT NULL,
    role        TEXT NOT NULL,
    is_reset    BOOLEAN NOT NULL,
    sealed_totp BLOB NOT NULL,
    issuer_id   TEXT NOT NULL,
    issuer_name TEXT NOT NULL,
    created_at  DATETIME NOT NULL,
    expires_at  DATETIME NOT NULL
);

-- Sessions, JWTs and API tokens. Each row carries its actor, so that one read
-- by primary key authenticates a request.
CREATE TABLE credentials (
    hash        TEXT PRIMARY KEY,
    kind        TEXT NOT NULL,
    actor_id    TEXT NOT NULL,
    actor_name  TEXT NOT NULL,
    actor_role  TEXT NOT NULL,
    issuer_name TEXT NOT NULL,
    created_at  DATETIME NOT NULL,
    expires_at  DATETIME
);
CREATE INDEX credentials_actor_id ON credentials (actor_id);
CREATE INDEX credentials_expires_at ON credentials (expires_at);

CREATE TABLE signing_keys (
    purpose    TEXT PRIMARY KEY,
    sealed_key BLOB NOT NULL
);
