package service

import (
	"encoding/json"
	"testing"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store/storetest"
)

func TestAnswerNamesTheWindow(t *testing.T) {
	f := start(t, storetest.SQLite(t)(), new(clock))
	windowOf := func(request Request, key string) string {
		t.Helper()
		answer, err := f.SubmitOnce(t.Context(), admin("ada"), request, key)
		if err != nil {
			t.Fatal(err)
		}
		var view status.OperatorView
		if err := json.Unmarshal(answer.JSON, &view); err != nil {
			t.Fatal(err)
		}
		return view.WindowID
	}

	shared := windowOf(SetMaintenance{Reason: "Upgrading"}, "")
	own := windowOf(SetMaintenance{Reason: "Migrating", Separate: true}, "key")
	if windows := f.Situation().Public.MaintenanceWindows; len(windows) != 2 || windows[0].ID != shared || windows[1].ID != own {
		t.Fatalf("the answers name %q and %q, but the windows are %+v", shared, own, windows)
	}
	if got := windowOf(SetMaintenance{Reason: "Migrating", Separate: true}, "key"); got != own {
		t.Errorf("a replay names %q, want %q", got, own)
	}
	if got := windowOf(SetMaintenance{Reason: "Upgrading"}, ""); got != shared {
		t.Errorf("a repeat names %q, want %q", got, shared)
	}
	if got := windowOf(ClearMaintenance{ID: &own}, ""); got != "" {
		t.Errorf("clearing names %q", got)
	}
}
