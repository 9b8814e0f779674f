package uptime_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
)

const (
	day   = 24 * time.Hour
	today = uptime.Window - 1
)

var (
	noon    = time.Date(2027, time.April, 15, 12, 0, 0, 0, time.UTC)
	longAgo = noon.Add(-200 * day)
	catalog = &status.Catalog{Components: []status.Component{{ID: "api"}}}

	up          = status.ComponentView{State: status.Operational, Impact: status.NoImpact, Message: "Fine."}
	slow        = impaired(status.DegradedPerformance, "Slow.")
	partlyDown  = impaired(status.PartialOutage, "Partly down.")
	down        = impaired(status.MajorOutage, "Down.")
	paused      = under(status.Paused, up)
	maintenance = under(status.Maintenance, up)
)

func impaired(impact status.Impact, problem string) status.ComponentView {
	return status.ComponentView{State: status.Degraded, Impact: impact, Message: problem, Problem: problem}
}

func under(lock status.State, component status.ComponentView) status.ComponentView {
	component.State, component.Message = lock, "Locked."
	return component
}

func viewOf(api status.ComponentView) *status.PublicView {
	return &status.PublicView{Components: map[string]status.ComponentView{"api": api}}
}

// A timeline is the ledger of one component, in one zone.
type timeline struct {
	ledger uptime.Ledger
	zone   *time.Location
}

func upSince(at time.Time) timeline { return timeline{zone: time.UTC}.then(up, at) }

func (l timeline) then(shown status.ComponentView, at time.Time) timeline {
	l.ledger = l.ledger.Observe(viewOf(shown), at, l.zone)
	return l
}

func (l timeline) spell(shown status.ComponentView, from time.Time, length time.Duration) timeline {
	return l.then(shown, from).then(up, from.Add(length))
}

func (l timeline) history(now time.Time) *uptime.History {
	return l.ledger.Summarize(nil, catalog, now, l.zone).Components["api"]
}

func wantUptime(t *testing.T, history *uptime.History, want string) {
	t.Helper()
	got := "none"
	if percentage, measured := history.Spent.Uptime(); measured {
		got = percentage.String()
	}
	if got != want {
		t.Errorf("uptime is %s, want %s", got, want)
	}
}

func wantSpent(t *testing.T, got *uptime.Day, want uptime.Durations) {
	t.Helper()
	if got.Spent != want {
		t.Errorf("%s was spent as %v, want %v", got.Date, got.Spent, want)
	}
}

func loadZone(t *testing.T, name string) *time.Location {
	t.Helper()
	zone, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

func encode(t *testing.T, ledger uptime.Ledger) string {
	t.Helper()
	encoded, err := json.Marshal(ledger)
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}

func TestHowTimeCounts(t *testing.T) {
	// The component is ten hours old, and spent one of them like this.
	for name, test := range map[string]struct {
		shown  status.ComponentView
		worst  uptime.Condition
		uptime string
	}{
		"up":                        {up, uptime.Up, "100%"},
		"degraded":                  {slow, uptime.Degraded, "100%"},
		"partial outage":            {partlyDown, uptime.PartialOutage, "95.00%"},
		"major outage":              {down, uptime.MajorOutage, "90.00%"},
		"paused":                    {paused, uptime.Paused, "95.00%"},
		"slow while paused":         {under(status.Paused, slow), uptime.Paused, "95.00%"},
		"down while paused":         {under(status.Paused, down), uptime.MajorOutage, "90.00%"},
		"maintenance":               {maintenance, uptime.Maintenance, "100%"},
		"down while in maintenance": {under(status.Maintenance, down), uptime.Maintenance, "100%"},
	} {
		t.Run(name, func(t *testing.T) {
			history := upSince(noon.Add(-10*time.Hour)).spell(test.shown, noon.Add(-2*time.Hour), time.Hour).history(noon)
			wantUptime(t, history, test.uptime)
			if got := history.Days[today].Spent.Worst(); got != test.worst {
				t.Errorf("the worst condition is %d, want %d", got, test.worst)
			}
		})
	}
}

func TestAnyDowntimeRoundsDown(t *testing.T) {
	wantUptime(t, upSince(longAgo).spell(down, noon.Add(-day), time.Minute).history(noon), "99.99%")
	wantUptime(t, upSince(longAgo).spell(partlyDown, noon.Add(-day), time.Millisecond).history(noon), "99.99%")
	wantUptime(t, upSince(longAgo).then(down, longAgo).history(noon), "0.00%")
}

func TestNoPercentageWithoutData(t *testing.T) {
	wantUptime(t, timeline{zone: time.UTC}.history(noon), "none")
	wantUptime(t, upSince(longAgo).then(maintenance, longAgo).history(noon), "none")
}

func TestAComponentAddedTodayHas89DaysWithoutData(t *testing.T) {
	history := upSince(noon.Add(-4*time.Hour)).then(down, noon.Add(-time.Hour)).history(noon)
	for _, earlier := range history.Days[:today] {
		wantSpent(t, earlier, uptime.Durations{uptime.NoData: day})
	}
	wantUptime(t, history, "75.00%")
}

func TestFiveHoursWithThePortalOff(t *testing.T) {
	off := noon.Add(-5 * time.Hour)
	for name, test := range map[string]struct {
		before status.ComponentView
		probed []string
		want   uptime.Condition
	}{
		"up":                {up, []string{"api", "unknown"}, uptime.NoData},
		"down":              {down, []string{"api"}, uptime.NoData},
		"not probed":        {down, nil, uptime.MajorOutage},
		"paused":            {paused, []string{"api"}, uptime.Paused},
		"down while paused": {under(status.Paused, down), []string{"api"}, uptime.Paused},
		"in maintenance":    {maintenance, []string{"api"}, uptime.Maintenance},
	} {
		t.Run(name, func(t *testing.T) {
			line := upSince(longAgo).then(test.before, off)
			line.ledger = line.ledger.Interrupt(test.probed, off, time.UTC)
			want := uptime.Durations{uptime.Up: 8 * time.Hour}
			want[test.want] = 5 * time.Hour
			wantSpent(t, line.then(up, noon).history(noon.Add(time.Hour)).Days[today], want)
		})
	}
}

func TestDaysAreAsLongAsTheZoneMakesThem(t *testing.T) {
	for _, test := range []struct {
		zone, date string
		length     time.Duration
	}{
		{"Europe/Berlin", "2027-03-28", 23 * time.Hour},
		{"Europe/Berlin", "2026-10-25", 25 * time.Hour},
		{"America/Santiago", "2024-09-08", 23 * time.Hour}, // Midnight is skipped.
		{"America/Havana", "2024-11-03", 25 * time.Hour},   // Midnight comes twice.
		{"Asia/Amman", "2021-10-29", 25 * time.Hour},       // Likewise, east of Greenwich.
		{"Pacific/Apia", "2011-12-30", 0},
	} {
		t.Run(test.zone+" "+test.date, func(t *testing.T) {
			date, err := time.Parse(time.DateOnly, test.date)
			if err != nil {
				t.Fatal(err)
			}
			now := date.Add(5 * day)
			open := timeline{zone: loadZone(t, test.zone)}.then(down, date.Add(-5*day))
			for _, line := range []timeline{open, open.then(up, now)} {
				days := line.history(now).Days[:]
				i := slices.IndexFunc(days, func(d *uptime.Day) bool { return d.Date.String() == test.date })
				wantSpent(t, days[i-1], uptime.Durations{uptime.MajorOutage: day})
				wantSpent(t, days[i], uptime.Durations{uptime.MajorOutage: test.length})
			}
		})
	}
}

func TestAChangeOfZoneLeavesPastDaysAlone(t *testing.T) {
	line := upSince(longAgo).spell(down, noon.Add(-3*day+11*time.Hour), 2*time.Hour)
	before := line.history(noon)
	line.zone = loadZone(t, "Asia/Tokyo")
	after := line.then(up, noon).history(noon)
	if !reflect.DeepEqual(before.Days[:today], after.Days[:today]) {
		t.Error("the days before today changed")
	}
}

func TestAChangeOfZoneLeavesThePercentageAlone(t *testing.T) {
	zones := []string{"Europe/Berlin", "UTC", "Asia/Tokyo", "Pacific/Honolulu", "Pacific/Kiritimati"}
	for _, from := range zones {
		for _, to := range zones {
			t.Run(from+" to "+to, func(t *testing.T) {
				for hour := range 24 {
					added := noon.Add(time.Duration(hour) * time.Hour)
					changed := added.Add(5 * time.Minute)
					line := timeline{zone: loadZone(t, from)}.then(up, added).spell(down, added.Add(time.Minute), 19*time.Second)
					line.zone = loadZone(t, to)
					wantUptime(t, line.history(changed), "93.66%")

					line = line.spell(down, changed, 30*time.Hour-19*time.Second)
					wantUptime(t, line.history(added.Add(40*time.Hour)), "25.00%")
					wantUptime(t, line.history(added.Add(300*time.Hour)), "90.00%")
				}
			})
		}
	}
}

func TestAZoneThatMovesWestHidesNoDowntime(t *testing.T) {
	now := noon.Add(-10 * time.Hour)
	line := upSince(longAgo).spell(down, now.Add(-time.Hour), time.Hour)
	line.zone = loadZone(t, "Pacific/Honolulu")
	wantSpent(t, line.history(now).Days[today], uptime.Durations{uptime.Up: 15 * time.Hour, uptime.MajorOutage: time.Hour})
}

func TestAClockThatStepsBackGivesNoNegativeTime(t *testing.T) {
	line := upSince(longAgo).then(down, noon)
	wantUptime(t, line.history(noon.Add(-time.Hour)), "100%")

	line = line.then(slow, noon.Add(-2*day)).then(up, noon.Add(time.Hour))
	history := line.history(noon.Add(time.Hour))
	wantSpent(t, history.Days[today], uptime.Durations{uptime.Up: 12 * time.Hour, uptime.Degraded: time.Hour})
	wantUptime(t, history, "100%")
}

func TestAComponentThatLeavesKeepsItsHistoryUntilItExpires(t *testing.T) {
	line := upSince(longAgo).then(down, noon.Add(-2*time.Hour))
	line.ledger = line.ledger.Observe(&status.PublicView{}, noon.Add(-time.Hour), time.UTC)
	wantSpent(t, line.then(up, noon).history(noon).Days[today],
		uptime.Durations{uptime.Up: 10 * time.Hour, uptime.MajorOutage: time.Hour, uptime.NoData: time.Hour})

	for days, want := range map[time.Duration]int{89: 1, 90: 0} {
		if got := len(line.ledger.Observe(&status.PublicView{}, noon.Add(days*day), time.UTC).Records); got != want {
			t.Errorf("%d days on there are %d records, want %d", days, got, want)
		}
	}
}

func TestADayKeepsItsThreeWorstCausesShortened(t *testing.T) {
	line := upSince(longAgo)
	for i, shown := range []status.ComponentView{
		slow, maintenance, slow, impaired(status.DegradedPerformance, "Still\n\nslow."),
		impaired(status.DegradedPerformance, "One too many."), impaired(status.MajorOutage, strings.Repeat("支", 500)),
	} {
		line = line.then(shown, noon.Add(time.Duration(i)*time.Minute))
	}
	want := []uptime.Reading{
		{Condition: uptime.MajorOutage, Cause: strings.Repeat("支", 119) + "…"},
		{Condition: uptime.Degraded, Cause: "Slow."},
		{Condition: uptime.Degraded, Cause: "Still slow."},
	}
	if got := line.history(noon.Add(time.Hour)).Days[today].Causes; !slices.Equal(got, want) {
		t.Errorf("the causes are %v, want %v", got, want)
	}
}

func TestAnUnchangedComponentSharesItsRecord(t *testing.T) {
	before := upSince(longAgo).spell(down, noon.Add(-day), time.Hour).then(slow, noon)
	if after := before.then(slow, noon.Add(day)); after.ledger.Records["api"] != before.ledger.Records["api"] {
		t.Error("the record was copied")
	}
}

func TestSizeLevelsOff(t *testing.T) {
	line := upSince(noon)
	var afterHalf int
	for hour := range 360 * 24 {
		failure := impaired(status.MajorOutage, fmt.Sprintf("Failure %05d.", hour))
		line = line.spell(failure, noon.Add(time.Duration(hour)*time.Hour), time.Minute)
		if hour == 180*24-1 {
			afterHalf = len(encode(t, line.ledger))
		}
	}
	if got := len(encode(t, line.ledger)); got > afterHalf {
		t.Errorf("the ledger grew from %d bytes after half a year to %d", afterHalf, got)
	}
}
