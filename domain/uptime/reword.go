package uptime

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// Reword returns the ledger in which maintenance between two times, whose cause
// began with some words, has others as its cause. An open interval stays as it
// is, since it follows what the public sees now.
func (l Ledger) Reword(old, corrected string, from, until time.Time, zone *time.Location) Ledger {
	beginning, first, last := strings.TrimSuffix(shorten(old), "…"), DateOf(from, zone), DateOf(until, zone)
	saysIt := func(r Reading) bool { return r.Condition == Maintenance && strings.HasPrefix(r.Cause, beginning) }

	l.Records = maps.Clone(l.Records)
	for id, record := range l.Records {
		for i, day := range record.Days {
			if day.Date < first || day.Date > last || !slices.ContainsFunc(day.Causes, saysIt) {
				continue
			}
			day.Causes = withCause(slices.DeleteFunc(slices.Clone(day.Causes), saysIt), Reading{Maintenance, shorten(corrected)})
			reworded := *l.Records[id]
			reworded.Days = slices.Clone(reworded.Days)
			reworded.Days[i] = day
			l.Records[id] = &reworded
		}
	}
	return l
}
