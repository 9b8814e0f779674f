package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/statusportal/portal/client"
	"github.com/statusportal/portal/domain/status"
)

func newPauseCommand(env environment) *cobra.Command {
	var span duration
	cmd := &cobra.Command{
		Use:     "pause SCOPE --reason TEXT",
		Short:   "Pause the writes of a scope, or of all, on a running portal",
		Example: `  portal pause payments --reason "We are checking the ledger." --for 30m`,
		Args:    oneScope,
		RunE: func(cmd *cobra.Command, args []string) error {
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
			scope := status.NormalizeID(args[0])
			view, err := api.Pause(cmd.Context(), client.PauseRequest{Scope: scope, Reason: reason, ExpiresAt: end})
			if err != nil {
				return api.explain(err)
			}
			pause, ok := view.Pause(scope)
			if !ok {
				return errLockGone
			}
			return api.print(view, afterSetting(describePause(pause), end, pause.ExpiresAt, lockLines(view.PublicView, scope, "")))
		},
	}
	cmd.Flags().String("reason", "", reasonUsage)
	cmd.Flags().Var(&span, "for", spanUsage)
	return asRemote(cmd)
}

func newResumeCommand(env environment) *cobra.Command {
	var note string
	cmd := &cobra.Command{
		Use:   "resume SCOPE",
		Short: "Lift the pause of one scope on a running portal",
		Args:  oneScope,
		RunE: func(cmd *cobra.Command, args []string) error {
			api, err := openRemoteAsAdmin(cmd, env)
			if err != nil {
				return err
			}
			scope := status.NormalizeID(args[0])
			view, err := api.Resume(cmd.Context(), client.ResumeRequest{Scope: scope, Reason: note})
			if err != nil {
				return api.explain(err)
			}
			return api.print(view, afterLifting(fmt.Sprintf("There is now no pause of %q.", scope), view.PublicView))
		},
	}
	cmd.Flags().StringVar(&note, "reason", "", noteUsage)
	return asRemote(cmd)
}

func oneScope(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return usageError(cmd, "name a scope, or all")
	}
	return atMostArgs(1)(cmd, args)
}
