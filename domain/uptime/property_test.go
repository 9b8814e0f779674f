package uptime_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
)

// A model notes a component's condition in every minute since its start.
type model struct {
	start   time.Time
	minutes []uptime.Condition
}

func (m *model) now() time.Time { return m.start.Add(time.Duration(len(m.minutes)) * time.Minute) }

func (m *model) spend(condition uptime.Condition, minutes int) {
	for range minutes {
		m.minutes = append(m.minutes, condition)
	}
}

// days walks back from now, a minute at a time, until it has seen 90 dates.
func (m *model) days(zone *time.Location) (days [uptime.Window]uptime.Durations) {
	place, date := today, m.now().In(zone).Day()
	for minute := len(m.minutes) - 1; ; minute-- {
		if earlier := m.start.Add(time.Duration(minute) * time.Minute).In(zone).Day(); earlier != date {
			place, date = place-1, earlier
		}
		switch {
		case place < 0:
			return days
		case minute < 0:
			days[place][uptime.NoData] += time.Minute
		default:
			days[place][m.minutes[minute]] += time.Minute
		}
	}
}

func modelUptime(days [uptime.Window]uptime.Durations) string {
	halvesUp := map[uptime.Condition]int64{uptime.Up: 2, uptime.Degraded: 2, uptime.Paused: 1, uptime.PartialOutage: 1, uptime.MajorOutage: 0}
	var earned, possible int64
	for _, spent := range days {
		for condition, halves := range halvesUp {
			earned += halves * int64(spent[condition].Minutes())
			possible += 2 * int64(spent[condition].Minutes())
		}
	}
	switch {
	case possible == 0:
		return "none"
	case earned == possible:
		return "100%"
	default:
		return fmt.Sprintf("%d.%02d%%", 100*earned/possible, 10_000*earned/possible%100)
	}
}

func TestLedgerAgreesWithAMinuteByMinuteModel(t *testing.T) {
	steps := []struct {
		view               *status.PublicView
		watched, unwatched uptime.Condition
	}{
		{viewOf(up), uptime.Up, uptime.NoData},
		{viewOf(slow), uptime.Degraded, uptime.NoData},
		{viewOf(partlyDown), uptime.PartialOutage, uptime.NoData},
		{viewOf(down), uptime.MajorOutage, uptime.NoData},
		{viewOf(paused), uptime.Paused, uptime.Paused},
		{viewOf(under(status.Paused, down)), uptime.MajorOutage, uptime.Paused},
		{viewOf(under(status.Maintenance, down)), uptime.Maintenance, uptime.Maintenance},
		{&status.PublicView{}, uptime.NoData, uptime.NoData},
	}
	zones := []string{"UTC", "Europe/Berlin", "Asia/Kathmandu", "America/Santiago", "America/Havana", "Australia/Lord_Howe"}

	for seed := range 18 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			duration := func() int {
				if random.IntN(60) == 0 {
					return random.IntN(120 * 24 * 60)
				}
				return random.IntN([]int{2, 60, 3 * 24 * 60}[random.IntN(3)])
			}
			line := timeline{zone: loadZone(t, zones[seed%len(zones)])}
			m := &model{start: noon.Add(time.Duration(random.IntN(365*24*60)) * time.Minute)}

			for i := 1; i <= 150; i++ {
				step := steps[random.IntN(len(steps))]
				earlier, saved := line.ledger, encode(t, line.ledger)

				line.ledger = line.ledger.Observe(step.view, m.now(), line.zone)
				m.spend(step.watched, duration())
				if random.IntN(5) == 0 {
					line.ledger = line.ledger.Interrupt([]string{"api"}, m.now(), line.zone)
					m.spend(step.unwatched, duration())
				}
				line.history(m.now())
				if encode(t, earlier) != saved {
					t.Fatalf("step %d modified an earlier ledger", i)
				}
				if i%30 == 0 {
					line.ledger = throughJSON(t, line.ledger)
					history, want := line.history(m.now()), m.days(line.zone)
					for place, got := range history.Days {
						wantSpent(t, got, want[place])
					}
					wantUptime(t, history, modelUptime(want))
				}
			}
		})
	}
}

func throughJSON(t *testing.T, ledger uptime.Ledger) uptime.Ledger {
	t.Helper()
	var decoded uptime.Ledger
	if err := json.Unmarshal([]byte(encode(t, ledger)), &decoded); err != nil {
		t.Fatal(err)
	}
	return decoded
}
