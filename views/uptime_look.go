package views

import (
	"strconv"

	"github.com/statusportal/portal/domain/uptime"
)

const barFoot = 37

// A barLook is how a day is drawn. Each has a shape of its own, so that colour never stands alone.
type barLook struct {
	// name selects the colour in uptime.css.
	name  string
	label string
	// shape is an SVG path that runs down from top to [barFoot], in a box 1 wide a day and 40 high.
	top   int
	shape string
}

var barLooks = [...]barLook{
	uptime.NoData:        {"unknown", "No data", 37, "v0"},
	uptime.Up:            {"up", "Operational", 15, "v22"},
	uptime.Maintenance:   {"maintenance", "Maintenance", 27, "v10"},
	uptime.Degraded:      {"degraded", "Degraded", 6, "v0m0 9v22"},
	uptime.Paused:        {"paused", "Paused", 3, "v6m0 8v6m0 8v6"},
	uptime.PartialOutage: {"partial", "Partial outage", 3, "v13m0 8v13"},
	uptime.MajorOutage:   {"major", "Major outage", 3, "v34"},
}

// keyOrder is the order in which the conditions are explained.
var keyOrder = []uptime.Condition{
	uptime.Up, uptime.Degraded, uptime.Paused, uptime.PartialOutage, uptime.MajorOutage, uptime.Maintenance, uptime.NoData,
}

// appendBar adds a bar to a path, so many days after its last one or after its start.
func (l barLook) appendBar(path []byte, days int) []byte {
	rise := l.top
	if len(path) > 0 {
		rise -= barFoot
	}
	path = strconv.AppendInt(append(path, 'm'), int64(days), 10)
	if rise >= 0 {
		path = append(path, ' ')
	}
	return append(strconv.AppendInt(path, int64(rise), 10), l.shape...)
}
