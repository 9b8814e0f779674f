package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/statusportal/portal/client"
)

func newMaintenanceRunCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run --reason TEXT -- COMMAND [ARGUMENT...]",
		Short: "Lock all writes while a command runs",
		Long: `Lock all writes with a window of its own, run a command, and clear that window
if the command exits 0. Otherwise the lock stays, and the exit status is the command's.`,
		Example: `  portal maintenance run --reason "We are upgrading our database." -- ./migrate up`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(cmd, "name a command to run, after --")
			}
			reason, err := requiredReason(cmd)
			if err != nil {
				return err
			}
			api, err := openRemoteAsAdmin(cmd, env)
			if err != nil {
				return err
			}
			command, err := newChild(args, env)
			if err != nil {
				return err
			}
			defer command.release()
			return runLocked(cmd, env, api, reason, command)
		},
	}
	cmd.Flags().String("reason", "", reasonUsage)
	// Flags after the command's name are the command's.
	cmd.Flags().SetInterspersed(false)
	return asRemote(cmd)
}

// runLocked reports on standard error, as standard output is the command's.
func runLocked(cmd *cobra.Command, env environment, api *remote, reason string, command *child) error {
	_, window, err := api.lock(cmd.Context(), client.MaintenanceRequest{Reason: reason, Separate: true})
	if err != nil {
		return fmt.Errorf("the command was not run: %w", err)
	}
	fmt.Fprintln(env.stderr, describeWindow(window))

	remedy := "portal maintenance clear --id " + window.ID
	if cmd.Flags().Changed("url") {
		remedy += " --url " + api.url
	}
	if status, err := command.run(); err != nil {
		return &exitError{fmt.Errorf("%w\nWrites stay locked. Once it is safe, run: %s", err, remedy), status}
	}

	// A signal that the command survived must not keep the lock.
	ctx := context.WithoutCancel(cmd.Context())
	view, err := api.ClearMaintenance(ctx, client.ClearMaintenanceRequest{ID: window.ID, Reason: "The command succeeded."})
	if err != nil {
		return fmt.Errorf("the command succeeded, but writes may still be locked: %w\nTo unlock them, run: %s", api.explain(err), remedy)
	}
	fmt.Fprintln(env.stderr, strings.Join(afterLifting("Cleared "+window.ID+".", view.PublicView), "\n"))
	if api.asJSON {
		return api.print(view, nil)
	}
	return nil
}
