package recurrence_test

import (
	"encoding/json"
	"errors"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/google/go-cmp/cmp"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/recurrence"
)

type (
	rule     = recurrence.Rule
	weekdays = []time.Weekday
)

const (
	daily, weekly, monthly = recurrence.Daily, recurrence.Weekly, recurrence.Monthly
	halfPast               = 30 * time.Minute
)

func date(text string) time.Time {
	parsed, _ := time.Parse(time.DateOnly, text)
	return parsed
}

// complete gives a rule its zone, and what else it lacks.
func complete(t *testing.T, r rule, zone string) rule {
	t.Helper()
	var err error
	if r.Zone, err = recurrence.LoadZone(zone); err != nil {
		t.Fatal(err)
	}
	r.Interval = max(r.Interval, 1)
	if r.Duration == 0 {
		r.Duration = time.Hour
	}
	return r
}

func TestSpans(t *testing.T) {
	for _, test := range []struct {
		zone, first string
		rule        rule
		wording     string
		starts      []string
	}{
		{
			"Europe/Berlin", "2027-03-22",
			rule{Frequency: weekly, Weekdays: weekdays{time.Tuesday}, Clock: 3 * time.Hour},
			"Every week on Tuesday at 03:00 Europe/Berlin, for 1 hour",
			[]string{"2027-03-23 02:00", "2027-03-30 01:00"},
		}, {
			"Europe/Berlin", "2027-03-27",
			rule{Frequency: daily, Clock: 2*time.Hour + halfPast, Duration: 90 * time.Minute},
			"Every day at 02:30 Europe/Berlin, for 1 hour 30 minutes",
			[]string{"2027-03-27 01:30", "2027-03-28 01:30", "2027-03-29 00:30"},
		}, {
			"Europe/Berlin", "2027-10-30",
			rule{Frequency: daily, Clock: 2*time.Hour + halfPast, Duration: time.Minute},
			"Every day at 02:30 Europe/Berlin, for 1 minute",
			[]string{"2027-10-30 00:30", "2027-10-31 00:30", "2027-11-01 01:30"},
		}, {
			"America/New_York", "2027-03-13",
			rule{Frequency: daily, Clock: 2*time.Hour + halfPast},
			"Every day at 02:30 America/New_York, for 1 hour",
			[]string{"2027-03-13 07:30", "2027-03-14 07:30", "2027-03-15 06:30"},
		}, {
			"America/New_York", "2027-11-06",
			rule{Frequency: daily, Clock: time.Hour + halfPast},
			"Every day at 01:30 America/New_York, for 1 hour",
			[]string{"2027-11-06 05:30", "2027-11-07 05:30", "2027-11-08 06:30"},
		}, {
			"America/Havana", "2027-03-13",
			rule{Frequency: daily},
			"Every day at 00:00 America/Havana, for 1 hour",
			[]string{"2027-03-13 05:00", "2027-03-14 05:00", "2027-03-15 04:00"},
		}, {
			"Asia/Kolkata", "2027-01-30",
			rule{Frequency: daily, Interval: 3, Clock: time.Hour},
			"Every 3 days at 01:00 Asia/Kolkata, for 1 hour",
			[]string{"2027-01-29 19:30", "2027-02-01 19:30"},
		}, {
			"UTC", "2026-12-30",
			rule{Frequency: weekly, Interval: 2, Weekdays: weekdays{time.Monday, time.Friday, time.Sunday}},
			"Every 2 weeks on Monday, Friday and Sunday at 00:00 UTC, for 1 hour",
			[]string{"2027-01-01 00:00", "2027-01-03 00:00", "2027-01-11 00:00", "2027-01-15 00:00"},
		}, {
			"UTC", "2028-01-01",
			rule{Frequency: monthly, MonthDay: 31},
			"Every month on the last day at 00:00 UTC, for 1 hour",
			[]string{"2028-01-31 00:00", "2028-02-29 00:00", "2028-03-31 00:00", "2028-04-30 00:00"},
		}, {
			"UTC", "2027-11-01",
			rule{Frequency: monthly, Interval: 3, MonthDay: 30},
			"Every 3 months on day 30 at 00:00 UTC, for 1 hour",
			[]string{"2027-11-30 00:00", "2028-02-29 00:00", "2028-05-30 00:00"},
		}, {
			"UTC", "2027-06-01",
			rule{Frequency: monthly, MonthWeek: "second", Weekdays: weekdays{time.Tuesday}},
			"Every month on the second Tuesday at 00:00 UTC, for 1 hour",
			[]string{"2027-06-08 00:00", "2027-07-13 00:00", "2027-08-10 00:00", "2027-09-14 00:00"},
		}, {
			"UTC", "2027-01-01",
			rule{Frequency: monthly, MonthWeek: "last", Weekdays: weekdays{time.Sunday}, Last: date("2027-03-28")},
			"Every month on the last Sunday at 00:00 UTC, for 1 hour, until 28 Mar 2027",
			[]string{"2027-01-31 00:00", "2027-02-28 00:00", "2027-03-28 00:00"},
		},
	} {
		t.Run(test.first+" "+test.wording, func(t *testing.T) {
			r := complete(t, test.rule, test.zone)
			r.First = date(test.first)
			if err := r.Check(); err != nil || r.String() != test.wording {
				t.Errorf("it reads %q, with the error %v", r, err)
			}
			var starts []string
			for span := range r.After(date("2020-01-01")) {
				if starts = append(starts, span.Start.Format("2006-01-02 15:04")); r.Last.IsZero() && len(starts) == len(test.starts) {
					break
				}
			}
			if diff := cmp.Diff(test.starts, starts); diff != "" {
				t.Errorf("starts in UTC (-want +got):\n%s", diff)
			}

			var decoded rule
			encoded, err := json.Marshal(r)
			if err := errors.Join(err, json.Unmarshal(encoded, &decoded)); err != nil || !decoded.Equal(r) {
				t.Errorf("%s reads back as %+v: %v", encoded, decoded, err)
			}
			if typed, err := time.ParseDuration(r.ShortDuration()); err != nil || typed != r.Duration {
				t.Errorf("%s is typed as %q", r.Duration, r.ShortDuration())
			}
		})
	}
}

func TestEveryDateRunsOnceWhateverTheClocksDo(t *testing.T) {
	for _, zone := range []string{"Europe/Dublin", "America/Santiago", "America/Nuuk", "Australia/Lord_Howe", "Africa/Casablanca", "Pacific/Kiritimati"} {
		for clock := time.Duration(0); clock < 24*time.Hour; clock += halfPast {
			r := complete(t, rule{Frequency: daily, Clock: clock, First: date("2027-01-01"), Last: date("2027-12-31")}, zone)
			days, shifted := 0, 0
			// Each is found from the start of the one before, as a portal finds it.
			for at, found := date("2026-01-01"), true; found; {
				found = false
				for span := range r.After(at) {
					if span.Start.In(r.Zone.Location).Format("15:04") != r.StartTime() {
						shifted++
					}
					at, found, days = span.Start, true, days+1
					break
				}
			}
			if days != 365 || shifted > 1 {
				t.Errorf("%s runs %d times in a year, %d of them off the wall clock", r, days, shifted)
			}
		}
	}
}

func TestStartingSoonestDoesNotWaitOutAnInterval(t *testing.T) {
	r := complete(t, rule{Frequency: weekly, Interval: 4, Weekdays: weekdays{time.Tuesday}}, "UTC")
	if got := r.StartingSoonest(date("2027-03-24")).First; !got.Equal(date("2027-03-30")) {
		t.Errorf("the first date is %s", got)
	}
}

func TestCheckNamesTheField(t *testing.T) {
	monday := weekdays{time.Monday}
	for field, rules := range map[string][]rule{
		"frequency": {{}, {Frequency: "yearly"}},
		"interval":  {{Frequency: daily, Interval: 100}},
		"weekdays":  {{Frequency: weekly}, {Frequency: daily, Weekdays: monday}, {Frequency: monthly, MonthWeek: "last"}},
		"monthDay":  {{Frequency: monthly}, {Frequency: monthly, MonthDay: 32}, {Frequency: daily, MonthDay: 1}, {Frequency: monthly, MonthDay: 1, MonthWeek: "last"}},
		"monthWeek": {{Frequency: monthly, MonthWeek: "fifth", Weekdays: monday}, {Frequency: weekly, MonthWeek: "last", Weekdays: monday}},
		"lastDate":  {{Frequency: daily, First: date("2027-01-02"), Last: date("2027-01-01")}},
		"duration": {
			{Frequency: daily, Duration: -time.Hour},
			{Frequency: daily, Duration: 90 * time.Second},
			{Frequency: daily, Duration: 24 * time.Hour},
			{Frequency: monthly, MonthDay: 1, Duration: 169 * time.Hour},
			{Frequency: weekly, Weekdays: weekdays{time.Monday, time.Sunday}, Duration: 25 * time.Hour},
		},
	} {
		for _, r := range rules {
			if got, _ := errors.AsType[*fault.Error](complete(t, r, "UTC").Check()); got == nil || got.Field != field {
				t.Errorf("%#v: %v, want an error about %s", r, got, field)
			}
		}
	}
}

func TestZonesThatDependOnTheHostAreRefused(t *testing.T) {
	for _, name := range []string{"", "Local", "localtime", "posix/Europe/Berlin", "Europe//Berlin", "Europe", "Mars/Olympus", "+02:00"} {
		if _, err := recurrence.LoadZone(name); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}
