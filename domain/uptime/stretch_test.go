package uptime_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
)

func (l timeline) withIncident(id string, impact incident.Impact, from time.Time, length time.Duration) timeline {
	phases := []incident.Phase{{From: from, Until: from.Add(length), Impact: impact, Components: []string{"api"}}}
	l.ledger = l.ledger.Restate(map[string][]*uptime.Stretch{id: uptime.StretchesOf(id, "Incident "+id, phases)}, noon)
	return l
}

func TestIncidentsAgreeWithAMinuteByMinuteModel(t *testing.T) {
	const minutes = 36 * 60
	start := noon.Add(-minutes * time.Minute)
	at := func(minute int) time.Time { return start.Add(time.Duration(minute) * time.Minute) }
	views := []status.ComponentView{uptime.Up: up, maintenance, slow, paused, partlyDown, down}
	harms := map[incident.Impact]uptime.Condition{incident.Minor: uptime.Degraded, incident.Major: uptime.PartialOutage, incident.Critical: uptime.MajorOutage}

	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		line, model := upSince(longAgo), make([]uptime.Condition, 0, minutes)
		for len(model) < minutes {
			condition := uptime.Up + uptime.Condition(random.IntN(len(views)-1))
			line = line.then(views[condition], at(len(model)))
			model = append(model, slices.Repeat([]uptime.Condition{condition}, 65+random.IntN(300))...)
		}
		for id := range random.IntN(8) {
			impact := []incident.Impact{incident.Minor, incident.Major, incident.Critical}[random.IntN(3)]
			from, length := random.IntN(minutes), 1+random.IntN(900)
			// The first telling is corrected by the second.
			line = line.withIncident(strconv.Itoa(id), incident.Critical, start, day).
				withIncident(strconv.Itoa(id), impact, at(from), time.Duration(length)*time.Minute)
			for minute := from; minute < min(from+length, minutes); minute++ {
				if model[minute] != uptime.Maintenance {
					model[minute] = max(model[minute], harms[impact])
				}
			}
		}

		var want [2]uptime.Durations
		for minute, condition := range model[:minutes] {
			want[minute/(24*60)][condition] += time.Minute
		}
		history := line.history(noon)
		wantSpent(t, history.Days[today-1], want[0])
		wantSpent(t, history.Days[today], want[1])
		if got := history.Spent[uptime.MajorOutage]; got != want[0][uptime.MajorOutage]+want[1][uptime.MajorOutage] || t.Failed() {
			t.Fatalf("seed %d: down for %v in all", seed, got)
		}
	}
}

func TestAnIncidentBeforeTheFirstDayShowsAndInventsNothing(t *testing.T) {
	history := upSince(noon.Add(-time.Hour)).withIncident("old", incident.Critical, noon.Add(-10*day), 2*time.Hour).history(noon)
	wantSpent(t, history.Days[today-10], uptime.Durations{uptime.NoData: 22 * time.Hour, uptime.MajorOutage: 2 * time.Hour})
	wantSpent(t, history.Days[today-9], uptime.Durations{uptime.NoData: day})
	wantUptime(t, history, "100%")
	if want := history.Days[today].Date; history.CountedFrom != want {
		t.Errorf("counted from %v, want %v", history.CountedFrom, want)
	}
	if got := history.Days[today-10].Causes; !slices.Equal(got, []uptime.Reading{{Condition: uptime.MajorOutage, Cause: "Incident old"}}) {
		t.Errorf("causes = %v", got)
	}
}

func TestFlappingUnderAnIncidentIsNotCountedTwice(t *testing.T) {
	line, from := upSince(longAgo), noon.Add(-4*time.Hour)
	for minute := 0; minute < 120; minute += 2 {
		line = line.spell(down, from.Add(time.Duration(minute)*time.Minute), time.Minute)
	}
	history := line.withIncident("a", incident.Critical, from, 2*time.Hour).history(noon)
	wantSpent(t, history.Days[today], uptime.Durations{uptime.Up: 10 * time.Hour, uptime.MajorOutage: 2 * time.Hour})
}
