package status_test

import (
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
)

var (
	epoch = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

	alice  = access.Actor{ID: "user-a11ce", Name: "alice@example.com", Role: access.Admin}
	bob    = access.Actor{ID: "user-b0b", Name: "bob@example.com", Role: access.Admin}
	deploy = access.Actor{ID: "token-d3p", Name: "deploy-script", Role: access.Admin}

	redactor = redact.New(redact.Known{})
)

type changes = []status.Change

func text(raw string) redact.Text { return redactor.Redact(raw) }

// minute returns the time that many minutes after the epoch.
func minute(n int) time.Time { return epoch.Add(time.Duration(n) * time.Minute) }

func pause(scope string) status.PauseScope { return pauseUntil(scope, time.Time{}) }

func pauseUntil(scope string, end time.Time) status.PauseScope {
	return status.PauseScope{Scope: scope, Reason: text("Checking " + scope), ExpiresAt: end}
}

func window(start, end time.Time) status.SetMaintenance {
	return status.SetMaintenance{Reason: text("Upgrading"), StartsAt: start, EndsAt: end}
}

func windowUntil(end time.Time) status.SetMaintenance { return window(time.Time{}, end) }

func openWindow() status.SetMaintenance { return windowUntil(time.Time{}) }

func degrade(component string) status.DeclareDegradation {
	return status.DeclareDegradation{Component: component, Reason: text("Slow " + component)}
}

// A portal keeps facts and history as a store would, under a clock that the test sets.
type portal struct {
	tb      testing.TB
	catalog *status.Catalog
	facts   status.Facts
	// history runs newest first.
	history []status.Entry
	now     time.Time
}

// newPortal sets the built-in catalog up at the epoch, and has Alice make the changes.
func newPortal(tb testing.TB, setup ...status.Change) *portal {
	tb.Helper()
	p := &portal{tb: tb, catalog: status.BuiltinCatalog(), now: epoch}
	p.do(access.System(), status.Reconcile{})
	for _, change := range setup {
		p.do(alice, change)
	}
	return p
}

func (p *portal) try(actor access.Actor, change status.Change) ([]status.Entry, error) {
	outcome, err := status.Apply(p.catalog, p.facts, change, actor, p.now)
	if err != nil {
		return nil, err
	}
	p.facts = outcome.Facts
	for _, entry := range outcome.Entries {
		p.history = append([]status.Entry{entry}, p.history...)
	}
	return outcome.Entries, nil
}

// do makes a change that must be accepted, and returns the triggers that it recorded.
func (p *portal) do(actor access.Actor, change status.Change) []status.Trigger {
	p.tb.Helper()
	entries, err := p.try(actor, change)
	if err != nil {
		p.tb.Fatalf("%+v was refused: %v", change, err)
	}
	var triggers []status.Trigger
	for _, entry := range entries {
		triggers = append(triggers, entry.Trigger)
	}
	return triggers
}

func (p *portal) view() *status.PublicView { return p.viewAt(p.now) }

func (p *portal) viewAt(at time.Time) *status.PublicView {
	return status.Resolve(p.catalog, p.facts, at)
}

func (p *portal) gate() *status.Gate { return status.NewGate(p.view(), p.catalog.Routes()) }

func (p *portal) situation() *status.Situation {
	return &status.Situation{Catalog: p.catalog, Facts: p.facts, Public: p.view(), History: p.history}
}

func (p *portal) windowID(i int) string { return p.view().MaintenanceWindows[i].ID }

func equal[T any](tb testing.TB, what string, got, want T, options ...cmp.Option) {
	tb.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		tb.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func triggers(list ...status.Trigger) []status.Trigger { return list }

func toJSON(tb testing.TB, value any) string {
	tb.Helper()
	encoded, err := json.Marshal(value)
	if err != nil {
		tb.Fatal(err)
	}
	return string(encoded)
}

func fromJSON[T any](tb testing.TB, encoded string) T {
	tb.Helper()
	var value T
	if err := json.Unmarshal([]byte(encoded), &value); err != nil {
		tb.Fatal(err)
	}
	return value
}

// fieldAtFault returns the field that an error names, or "" for any other error.
func fieldAtFault(err error) string {
	if coded, ok := errors.AsType[*fault.Error](err); ok && coded.Code == fault.Invalid {
		return coded.Field
	}
	return ""
}
