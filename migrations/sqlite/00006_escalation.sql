-- +goose Up
-- Each write of a source's levels or releases raises its revision, which replicas poll.
CREATE TABLE escalation_revisions (
    source   TEXT PRIMARY KEY,
    revision INTEGER NOT NULL
);

-- The principals above normal. A principal is a hash, never an identity.
CREATE TABLE escalation_levels (
    source    TEXT NOT NULL,
    principal TEXT NOT NULL,
    level     TEXT NOT NULL,
    reason    TEXT NOT NULL,
    starts_at DATETIME NOT NULL,
    ends_at   DATETIME NOT NULL,
    revision  INTEGER NOT NULL,
    PRIMARY KEY (source, principal)
);
CREATE INDEX escalation_levels_revision ON escalation_levels (source, revision);
CREATE INDEX escalation_levels_ends_at ON escalation_levels (ends_at);

-- The last release of each principal that had one recently.
CREATE TABLE escalation_releases (
    source    TEXT NOT NULL,
    principal TEXT NOT NULL,
    at        DATETIME NOT NULL,
    revision  INTEGER NOT NULL,
    PRIMARY KEY (source, principal)
);

-- Every replica makes the transitions that time causes, and the key keeps one of each.
CREATE TABLE escalation_transitions (
    source    TEXT NOT NULL,
    at        DATETIME NOT NULL,
    principal TEXT NOT NULL,
    level     TEXT NOT NULL,
    previous  TEXT NOT NULL,
    reason    TEXT NOT NULL,
    PRIMARY KEY (source, at, principal, level)
);
CREATE INDEX escalation_transitions_at ON escalation_transitions (at);
