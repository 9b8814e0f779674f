package views

import (
	"strconv"

	"github.com/statusportal/portal/domain/uptime"
)

// A barLook is how a day is drawn. Each has a shape of its own, so that colour never stands alone.
type barLook struct {
	// name selects the colour in uptime.css.
	name  string
	label string
	// strokes holds the bar's SVG path at each place, in a box 1 wide a day and 40 high.
	strokes []string
}

var barLooks = [...]barLook{
	uptime.NoData:        {"unknown", "No data", strokes("37v0")},
	uptime.Up:            {"up", "Operational", strokes("15V37")},
	uptime.Maintenance:   {"maintenance", "Maintenance", strokes("27V37")},
	uptime.Degraded:      {"degraded", "Degraded", strokes("6v0m0 9V37")},
	uptime.Paused:        {"paused", "Paused", strokes("3v6m0 8v6m0 8v6")},
	uptime.PartialOutage: {"partial", "Partial outage", strokes("3v13m0 8v13")},
	uptime.MajorOutage:   {"major", "Major outage", strokes("3V37")},
}

// keyOrder is the order in which the conditions are explained.
var keyOrder = []uptime.Condition{
	uptime.Up, uptime.Degraded, uptime.Paused, uptime.PartialOutage, uptime.MajorOutage, uptime.Maintenance, uptime.NoData,
}

// strokes places a shape, which begins with the y of its top, at the x of each day.
func strokes(shape string) []string {
	placed := make([]string, uptime.Window)
	for place := range placed {
		placed[place] = "M" + strconv.Itoa(place) + " " + shape
	}
	return placed
}
