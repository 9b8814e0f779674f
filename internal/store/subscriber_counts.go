package store

import (
	"slices"
	"time"
)

// These rows of subscriber_counts have names that no component can have.
const (
	allSubscribers = "(all)"
	choseNothing   = "(none)"
)

// SubscriberCounts say how many hear of what.
type SubscriberCounts struct {
	// Confirmed is how many there are, and Everything how many of them chose no components.
	Confirmed, Everything int64
	// ByComponent is how many chose each component, by its id.
	ByComponent map[string]int64
	// Unconfirmed is how many addresses have a link that they have not followed yet.
	Unconfirmed int64
}

// CountSubscribers takes as long for a million as for ten, as each change keeps the counts.
func (tx *Tx) CountSubscribers(now time.Time) (SubscriberCounts, error) {
	totals, err := tx.tally(`SELECT name, total FROM subscriber_counts WHERE total > 0`)
	if err != nil {
		return SubscriberCounts{}, err
	}
	counts := SubscriberCounts{Confirmed: totals[allSubscribers], Everything: totals[choseNothing], ByComponent: totals}
	delete(totals, allSubscribers)
	delete(totals, choseNothing)
	err = tx.db.Raw(`SELECT COUNT(DISTINCT address_hash) FROM subscription_requests WHERE sealed IS NOT NULL AND expires_at > ?`, now.UTC()).
		Row().Scan(&counts.Unconfirmed)
	return counts, err
}

// SubscriberCountsAddUp compares their sums with the tables' lengths, which is quick.
// A version from before the counts, as in a rolling upgrade, does not keep them.
func (tx *Tx) SubscriberCountsAddUp() (addUp bool, err error) {
	err = tx.db.Raw(`SELECT
		(SELECT COUNT(*) FROM subscribers) = (SELECT COALESCE(SUM(total), 0) FROM subscriber_counts WHERE name = @all) AND
		(SELECT COUNT(*) FROM subscriber_components) = (SELECT COALESCE(SUM(total), 0) FROM subscriber_counts WHERE name NOT IN (@all, @none))`,
		map[string]any{"all": allSubscribers, "none": choseNothing}).Row().Scan(&addUp)
	return addUp, err
}

// RecountSubscribers replaces the counts.
func (tx *Tx) RecountSubscribers() error {
	if err := tx.db.Exec(`DELETE FROM subscriber_counts`).Error; err != nil {
		return err
	}
	return tx.adjustCounts(+1, "TRUE")
}

// adjustCounts counts each subscriber who meets a condition in, with a step of 1, or out, with -1.
func (tx *Tx) adjustCounts(step int, condition string, values ...any) error {
	return tx.db.Exec(`INSERT INTO subscriber_counts (name, total)
		SELECT name, COUNT(*) * ? FROM (
			SELECT '`+allSubscribers+`' AS name FROM subscribers WHERE `+condition+`
			UNION ALL
			SELECT COALESCE(component, '`+choseNothing+`') FROM subscribers
			LEFT JOIN subscriber_components ON subscriber_id = id WHERE `+condition+`
		) AS counted GROUP BY name
		ON CONFLICT (name) DO UPDATE SET total = subscriber_counts.total + excluded.total`,
		slices.Concat([]any{step}, values, values)...).Error
}

// tally runs a query for the columns name and total.
func (tx *Tx) tally(query string, values ...any) (map[string]int64, error) {
	var rows []struct {
		Name  string
		Total int64
	}
	err := tx.db.Raw(query, values...).Scan(&rows).Error
	totals := make(map[string]int64, len(rows))
	for _, row := range rows {
		totals[row.Name] = row.Total
	}
	return totals, err
}
