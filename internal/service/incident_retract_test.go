package service

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/store/storetest"
)

func TestARepeatDoesNotBringBackCorrectedWords(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		f := start(t, open(), new(clock))
		// answers makes the same three writes each time.
		answers := func() (all []string) {
			keep := func(answer Answer, err error) {
				if err != nil {
					t.Fatal(err)
				}
				all = append(all, string(answer.JSON))
			}
			keep(f.SubmitOnce(t.Context(), admin("ada"), Pause{Scope: "oracle", Reason: "Checking"}, "before"))
			keep(f.WriteIncidentOnce(t.Context(), onCall(), OpenIncident{Title: "Bigcorp is down", Message: "Megacorp too."}, "opening"))
			keep(f.SubmitOnce(t.Context(), admin("ada"), SetMaintenance{Reason: "Upgrading"}, "during"))
			return all
		}
		first := answers()
		var opened IncidentResult
		if err := json.Unmarshal([]byte(first[1]), &opened); err != nil {
			t.Fatal(err)
		}
		f.tell(CorrectIncident{opened.ID, IncidentCorrection{Title: new("One customer is down")}})
		f.tell(CorrectUpdate{opened.ID, opened.UpdateID, UpdateCorrection{Message: new("Another too.")}})
		revision := f.Situation().Public.Revision

		again := answers()
		if again[0] != first[0] || f.Situation().Public.Revision != revision {
			t.Error("a repeat changed something, or an answer that quoted nothing was revised")
		}
		for i, kept := range map[int]string{1: `"updateId":"` + opened.UpdateID, 2: `"windowId":"mw-`} {
			if strings.Contains(again[i], "corp") || !strings.Contains(again[i], "Another too.") || !strings.Contains(again[i], kept) {
				t.Errorf("a repeat is answered with %s", again[i])
			}
		}
	})
}

func TestCorrectingMaintenanceRewordsItsDaysAlone(t *testing.T) {
	db, c := storetest.SQLite(t)(), new(clock)
	f := start(t, db, c)
	maintain := func(reasons ...string) (id string) {
		for _, reason := range reasons {
			f.do(SetMaintenance{Reason: reason})
			f.pass(time.Minute)
		}
		id = f.Situation().Public.MaintenanceWindow.ID
		f.do(ClearMaintenance{})
		return id
	}
	maintain("Moving Bigcorp")
	f.pass(48 * time.Hour)
	id := maintain("Moving *Megacorp*\nto a new home", "Moving Bigcorp\nfor good")
	updates := f.timeline(id).Updates

	f.tell(CorrectIncident{id, IncidentCorrection{Title: new("Moving a customer")}})
	f.tell(CorrectUpdate{id, updates[len(updates)-1].ID, UpdateCorrection{Message: new("Moving **another**")}})
	var causes []string
	for _, bar := range f.ledger.uptime.Summarize(nil, f.setup.Catalog, c.now(), time.UTC).Components["api"].Days {
		for _, cause := range bar.Causes {
			if cause.Condition == uptime.Maintenance {
				causes = append(causes, cause.Cause)
			}
		}
	}
	if got, want := fmt.Sprintf("%q", causes), `["Moving Bigcorp" "Moving a customer" "Moving another"]`; got != want {
		t.Errorf("causes = %s, want %s", got, want)
	}
	f.wantSameAsFreshStart()
}
