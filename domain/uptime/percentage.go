package uptime

import (
	"fmt"
	"time"
)

// A Percentage is in hundredths of a percent.
type Percentage int

// Perfect is 100%, which takes no downtime at all.
const Perfect Percentage = 100_00

// String returns the percentage as "99.98%", or "100%".
func (p Percentage) String() string {
	if p == Perfect {
		return "100%"
	}
	return fmt.Sprintf("%d.%02d%%", p/100, p%100)
}

// Uptime returns the share of the measured time that was up, rounded down.
// It reports false if no time was measured.
//
// Maintenance and time without data are not measured. A degraded component
// still serves everyone, so it is up. A partial outage turns some users away
// and a pause refuses writes but not reads, so half of their time is down.
func (d *Durations) Uptime() (Percentage, bool) {
	// In milliseconds, as the product below would overflow in nanoseconds.
	up := int64((d[Up] + d[Degraded]) / time.Millisecond)
	halfUp := int64((d[Paused] + d[PartialOutage]) / time.Millisecond)
	measured := up + halfUp + int64(d[MajorOutage]/time.Millisecond)
	if measured == 0 {
		return 0, false
	}
	return Percentage(int64(Perfect) * (2*up + halfUp) / (2 * measured)), true
}
