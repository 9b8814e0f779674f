-- +goose Up
-- How many subscribers chose each component, so that nothing has to count them all.
-- Two names are no component's: '(all)' counts every subscriber, and '(none)' those who chose nothing.
CREATE TABLE subscriber_counts (
    name  TEXT PRIMARY KEY,
    total BIGINT NOT NULL
);

INSERT INTO subscriber_counts (name, total)
SELECT name, COUNT(*) FROM (
    SELECT '(all)' AS name FROM subscribers
    UNION ALL
    SELECT COALESCE(component, '(none)') FROM subscribers LEFT JOIN subscriber_components ON subscriber_id = id
) AS counted GROUP BY name;
