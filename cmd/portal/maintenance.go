package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/statusportal/portal/client"
	"github.com/statusportal/portal/domain/status"
)

func newMaintenanceCommand(env environment) *cobra.Command {
	return hideServerFlags(newGroup("maintenance", "Lock and unlock all writes on a running portal",
		newMaintenanceStartCommand(env),
		newMaintenanceClearCommand(env),
		newMaintenanceRunCommand(env),
	))
}

func newMaintenanceStartCommand(env environment) *cobra.Command {
	var span duration
	cmd := &cobra.Command{
		Use:     "start --reason TEXT",
		Short:   "Lock all writes now, or update the window that does",
		Example: `  portal maintenance start --reason "We are upgrading our database." --for 1h`,
		Args:    atMostArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			reason, err := requiredReason(cmd)
			if err != nil {
				return err
			}
			api, err := openRemoteAsAdmin(cmd, env)
			if err != nil {
				return err
			}
			end, err := api.endAfter(cmd.Context(), span)
			if err != nil {
				return err
			}
			view, window, err := api.lock(cmd.Context(), client.MaintenanceRequest{Reason: reason, EstimatedEndAt: end})
			if err != nil {
				return err
			}
			return api.print(view, afterSetting(describeWindow(window), end, window.EstimatedEndAt, lockLines(view.PublicView, "", window.ID)))
		},
	}
	cmd.Flags().String("reason", "", reasonUsage)
	cmd.Flags().Var(&span, "for", spanUsage)
	return asRemote(cmd)
}

func newMaintenanceClearCommand(env environment) *cobra.Command {
	var request client.ClearMaintenanceRequest
	cmd := &cobra.Command{
		Use:   "clear [--id ID]",
		Short: "End every window that is running, or end or cancel one",
		Args:  atMostArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			// A script's unset variable must not end everyone's windows.
			if cmd.Flags().Changed("id") && strings.TrimSpace(request.ID) == "" {
				return usageError(cmd, "--id must not be empty")
			}
			api, err := openRemoteAsAdmin(cmd, env)
			if err != nil {
				return err
			}
			view, err := api.ClearMaintenance(cmd.Context(), request)
			if err != nil {
				return api.explain(err)
			}
			headline := "No maintenance is running now."
			if request.ID != "" {
				headline = fmt.Sprintf("There is now no window %q.", request.ID)
			}
			return api.print(view, afterLifting(headline, view.PublicView))
		},
	}
	cmd.Flags().StringVar(&request.ID, "id", "", "the `id` of one window, as portal status shows it")
	cmd.Flags().StringVar(&request.Reason, "reason", "", noteUsage)
	return asRemote(cmd)
}

// lock sets a window, and succeeds only if the answer shows it refusing writes.
func (r *remote) lock(ctx context.Context, request client.MaintenanceRequest) (*status.OperatorView, status.WindowView, error) {
	view, err := r.SetMaintenance(ctx, request)
	if err != nil {
		return nil, status.WindowView{}, r.explain(err)
	}
	for _, window := range view.MaintenanceWindows {
		if view.WindowID != "" && window.ID == view.WindowID && window.Locks() {
			return view, window, nil
		}
	}
	return nil, status.WindowView{}, errLockGone
}
