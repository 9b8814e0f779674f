package client

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/statusportal/portal/domain/status"
)

// A PauseRequest pauses a scope, or updates its pause.
type PauseRequest struct {
	// Scope is the id of a scope, or [status.AllScope].
	Scope string `json:"scope"`
	// Reason is shown to the public.
	Reason string `json:"reason"`
	// ExpiresAt is zero for "until resumed".
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
}

// Pause refuses the writes of a scope. Like every write it needs an ADMIN,
// and returns the operator view once the change is stored.
func (c *Client) Pause(ctx context.Context, request PauseRequest) (*status.OperatorView, error) {
	return c.apiWrite(ctx, "pause-control/activate", request)
}

// A ResumeRequest lifts the pause of one scope.
type ResumeRequest struct {
	Scope string `json:"scope"`
	// Reason is an optional note for operators.
	Reason string `json:"reason,omitzero"`
}

// Resume lifts a pause. Lifting what is not set succeeds and changes nothing.
func (c *Client) Resume(ctx context.Context, request ResumeRequest) (*status.OperatorView, error) {
	return c.apiWrite(ctx, "pause-control/resume", request)
}

// A MaintenanceRequest starts, announces or edits a window.
type MaintenanceRequest struct {
	// Reason is shown to the public.
	Reason string `json:"reason"`
	// ID names a window to edit. Without one, a blocking window for now updates the one that is running.
	ID string `json:"id,omitzero"`
	// Separate makes a new window whatever is running, which only its id can edit.
	Separate bool `json:"separate,omitzero"`
	// ScheduledStartAt is zero for now, or to keep the start of a window.
	ScheduledStartAt time.Time `json:"scheduledStartAt,omitzero"`
	// EstimatedEndAt is zero for "until cleared".
	EstimatedEndAt time.Time `json:"estimatedEndAt,omitzero"`
	// AffectedScopes and Blocking keep their values if nil. A new window blocks, and affects everything.
	AffectedScopes []string `json:"affectedScopes,omitzero"`
	Blocking       *bool    `json:"blocking,omitzero"`
}

// SetMaintenance sets a window, whose id is the WindowID of the answer.
func (c *Client) SetMaintenance(ctx context.Context, request MaintenanceRequest) (*status.OperatorView, error) {
	return c.apiWrite(ctx, "status/maintenance", request)
}

// A ClearMaintenanceRequest ends or cancels a window.
type ClearMaintenanceRequest struct {
	// ID is empty to end every window that is running, whoever set it.
	ID string `json:"id,omitzero"`
	// Reason is an optional note for operators.
	Reason string `json:"reason,omitzero"`
}

// ClearMaintenance ends or cancels a window. An unknown id succeeds and changes nothing.
func (c *Client) ClearMaintenance(ctx context.Context, request ClearMaintenanceRequest) (*status.OperatorView, error) {
	return c.apiWrite(ctx, "status/maintenance/clear", request)
}

// A DegradationRequest declares a component degraded.
type DegradationRequest struct {
	ComponentID string `json:"componentId"`
	// Reason is shown to the public.
	Reason string `json:"reason"`
	// Impact keeps its value if empty, and starts as [status.DegradedPerformance].
	Impact status.Impact `json:"impact,omitzero"`
	// EstimatedRecoveryAt only informs: passing it clears nothing.
	EstimatedRecoveryAt time.Time `json:"estimatedRecoveryAt,omitzero"`
}

// Degrade declares a component degraded, which refuses no write.
func (c *Client) Degrade(ctx context.Context, request DegradationRequest) (*status.OperatorView, error) {
	return c.apiWrite(ctx, "status/degradation", request)
}

// A ClearDegradationRequest takes back what was declared of a component.
type ClearDegradationRequest struct {
	ComponentID string `json:"componentId"`
	// Reason is an optional note for operators.
	Reason string `json:"reason,omitzero"`
}

// ClearDegradation takes back a [Client.Degrade].
func (c *Client) ClearDegradation(ctx context.Context, request ClearDegradationRequest) (*status.OperatorView, error) {
	return c.apiWrite(ctx, "status/degradation/clear", request)
}

func (c *Client) apiWrite(ctx context.Context, route string, request any) (*status.OperatorView, error) {
	call, err := apiPost(route, request)
	if err != nil {
		return nil, err
	}
	call.key = rand.Text()
	view, _, err := c.apiView(ctx, call)
	return view, err
}
