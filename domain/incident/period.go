package incident

import "time"

// A Period is a page of the incidents and maintenance that start in a stretch of time.
type Period struct {
	// Incidents run newest first, and may lack their updates.
	Incidents []*Incident
	// Total counts those of all its pages.
	Total int
	// Earlier and Later are the nearest starts outside it; zero if there is none.
	Earlier, Later time.Time
}

// A PeriodQuery asks for up to Limit of those that start at or after From and before To, after skipping Offset.
type PeriodQuery struct {
	From, To      time.Time
	Offset, Limit int
}

// Among answers the query from the recent incidents, which run newest first. It
// reports false if they do not reach back beyond the period.
func (q PeriodQuery) Among(recent []*Incident) (period Period, ok bool) {
	counts := make(map[Kind]int)
	for _, one := range recent {
		// Past the newest of a kind, only the open ones are at hand.
		if counts[one.Kind]++; counts[one.Kind] == RecentLength && !one.StartedAt.Before(q.From) {
			return Period{}, false
		}
		switch {
		case !one.StartedAt.Before(q.To):
			period.Later = one.StartedAt
		case !one.StartedAt.Before(q.From):
			if period.Total++; period.Total > q.Offset && len(period.Incidents) < q.Limit {
				period.Incidents = append(period.Incidents, one)
			}
		case period.Earlier.IsZero():
			period.Earlier = one.StartedAt
		}
	}
	return period, true
}
