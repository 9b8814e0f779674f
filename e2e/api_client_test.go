package e2e

import (
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/statusportal/portal/client"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
)

func TestTypedClient(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{env: []string{"PORTAL_BASE_URL=http://status.example/ops"}})
	ctx, end := t.Context(), fromNow(time.Hour)
	api, err := client.New(p.url("/ops"), p.adminToken())
	must(t, err)
	visitor, err := client.New(p.url("/ops/"), "")
	must(t, err)
	leadsTo := func(want status.State) func(*status.OperatorView, error) *status.OperatorView {
		return func(view *status.OperatorView, err error) *status.OperatorView {
			t.Helper()
			must(t, err)
			public, err := visitor.Status(ctx)
			must(t, err)
			wantEqual(t, "the answer's and the public state", []status.State{view.State, public.State}, []status.State{want, want})
			return view
		}
	}

	view := leadsTo(status.Degraded)(api.Degrade(ctx, client.DegradationRequest{
		ComponentID: "cache", Reason: "Slow", Impact: status.PartialOutage, EstimatedRecoveryAt: end,
	}))
	wantEqual(t, "the impact", view.Components["cache"].Impact, status.PartialOutage)
	view = leadsTo(status.Paused)(api.Pause(ctx, client.PauseRequest{Scope: "trading", Reason: "Checking", ExpiresAt: end}))
	wantEqual(t, "the end", view.ActivePauses[0].ExpiresAt, &end)
	view = leadsTo(status.Maintenance)(api.SetMaintenance(ctx, client.MaintenanceRequest{
		Reason: "Upgrading", ScheduledStartAt: end.Add(-2 * time.Hour), EstimatedEndAt: end, AffectedScopes: []string{"defi"}, Blocking: new(true),
	}))
	wantEqual(t, "the window's id", view.WindowID, view.MaintenanceWindow.ID)
	leadsTo(status.Maintenance)(api.Operator(ctx))
	leadsTo(status.Paused)(api.ClearMaintenance(ctx, client.ClearMaintenanceRequest{ID: view.WindowID, Reason: "Done"}))
	leadsTo(status.Degraded)(api.Resume(ctx, client.ResumeRequest{Scope: "trading"}))
	leadsTo(status.Operational)(api.ClearDegradation(ctx, client.ClearDegradationRequest{ComponentID: "cache"}))

	_, err = api.Pause(ctx, client.PauseRequest{Scope: "tradin", Reason: "Checking"})
	if problem, ok := errors.AsType[*client.Problem](err); !ok || problem.Code != fault.Invalid || problem.Field != "scope" {
		t.Errorf("an unknown scope gave %#v", err)
	}
	if _, err := visitor.Operator(ctx); !errors.Is(err, client.ErrUnauthenticated) {
		t.Errorf("no token gave %v", err)
	}
	p.kill()
	// The first attempt may go to a connection that was kept, so a new client makes this call.
	fresh, err := client.New(p.url("/ops"), p.adminToken(), client.WithRetries(0, 0), client.WithAPIHTTPClient(&http.Client{Transport: new(http.Transport)}))
	must(t, err)
	if _, err := fresh.Resume(ctx, client.ResumeRequest{Scope: "all"}); err == nil || errors.Is(err, client.ErrUnconfirmed) {
		t.Errorf("a write that never left gave %v", err)
	}
}
