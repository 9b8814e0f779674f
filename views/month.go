package views

import (
	"strconv"
	"time"

	"github.com/statusportal/portal/domain/incident"
)

// MonthLayout is how a month is written in an address.
const MonthLayout = "2006-01"

// A MonthPage is as much of one month's history as a page shows.
type MonthPage struct {
	incident.Period

	// Month is any time in it.
	Month time.Time
	// Number counts from 1, which has the newest.
	Number   int
	HasOlder bool
}

func (s *Site) monthName(at time.Time) string { return at.In(s.Zone).Format("January 2006") }

func (s *Site) monthPath(at time.Time, page int) string {
	path := s.Path(pastRoute) + "?month=" + at.In(s.Zone).Format(MonthLayout)
	if page > 1 {
		path += "&page=" + strconv.Itoa(page)
	}
	return path
}
