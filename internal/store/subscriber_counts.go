package store

import (
	"maps"
	"slices"
	"time"
)

// These rows of subscriber_counts have names that no component can have.
const (
	allSubscribers = "(all)"
	choseNothing   = "(none)"
)

const keptCounts = `SELECT name, total FROM subscriber_counts WHERE total <> 0`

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
	totals, err := tx.tally(keptCounts)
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

// HasSubscriberCountsRight counts every subscriber, and compares. A version
// from before the counts, as in a rolling upgrade, does not keep them.
func (tx *Tx) HasSubscriberCountsRight() (bool, error) {
	kept, err := tx.tally(keptCounts)
	if err != nil {
		return false, err
	}
	counted, err := tx.tally(counting("TRUE"), +1)
	return maps.Equal(kept, counted), err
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
	return tx.db.Exec(`INSERT INTO subscriber_counts (name, total) `+counting(condition)+`
		ON CONFLICT (name) DO UPDATE SET total = subscriber_counts.total + excluded.total`,
		slices.Concat([]any{step}, values, values)...).Error
}

// counting returns a query that takes a step, and then the condition's values twice.
func counting(condition string) string {
	return `SELECT name, COUNT(*) * ? AS total FROM (
			SELECT '` + allSubscribers + `' AS name FROM subscribers WHERE ` + condition + `
			UNION ALL
			SELECT COALESCE(component, '` + choseNothing + `') FROM subscribers
			LEFT JOIN subscriber_components ON subscriber_id = id WHERE ` + condition + `
		) AS counted GROUP BY name`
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
