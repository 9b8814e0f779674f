-- +goose Up
-- The limits that a configuration last stated; zero for never.
ALTER TABLE markers ADD COLUMN history_days BIGINT NOT NULL DEFAULT 0;
ALTER TABLE markers ADD COLUMN audit_days BIGINT NOT NULL DEFAULT 0;
ALTER TABLE markers ADD COLUMN automatic_entries BIGINT NOT NULL DEFAULT 0;
ALTER TABLE markers ADD COLUMN failed_sign_ins BIGINT NOT NULL DEFAULT 0;
