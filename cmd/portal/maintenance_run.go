package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/statusportal/portal/client"
	"github.com/statusportal/portal/domain/status"
)

// defaultSettle is how far a replica may lag behind the one that stored the lock.
const defaultSettle = time.Second

var errLockLost = errors.New("its window was cleared or changed before it ended, so writes may have got through")

func newMaintenanceRunCommand(env environment) *cobra.Command {
	var settle time.Duration
	cmd := &cobra.Command{
		Use:   "run --reason TEXT -- COMMAND [ARGUMENT...]",
		Short: "Lock all writes while a command runs",
		Long: `Lock all writes with a window of its own, run a command, and clear that window
if the command exits 0. Otherwise the lock stays, and the exit status is the command's.
It also fails if its window no longer locks when the command ends.`,
		Example: `  portal maintenance run --reason "We are upgrading our database." -- ./migrate up`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(cmd, "name a command to run, after --")
			}
			if settle < 0 {
				return usageError(cmd, "--settle must not be negative")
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
			return runLocked(cmd, env, api, reason, settle, command)
		},
	}
	cmd.Flags().String("reason", "", reasonUsage)
	cmd.Flags().DurationVar(&settle, "settle", defaultSettle, "how long the lock gets to reach every gate before the command starts")
	// Flags after the command's name are the command's.
	cmd.Flags().SetInterspersed(false)
	return asRemote(cmd)
}

// runLocked reports on standard error, as standard output is the command's.
func runLocked(cmd *cobra.Command, env environment, api *remote, reason string, settle time.Duration, command *child) error {
	view, window, err := api.lock(cmd.Context(), client.MaintenanceRequest{Reason: reason, Separate: true})
	if err != nil {
		return fmt.Errorf("the command was not run: %w", err)
	}
	fmt.Fprintln(env.stderr, describeWindow(window))

	lock := runLock{api: api, stderr: env.stderr, id: window.ID, revision: view.Revision, remedy: "portal maintenance clear --id " + window.ID}
	if cmd.Flags().Changed("url") {
		lock.remedy += " --url " + api.url
	}
	// A signal must not keep the window from being checked and cleared.
	ctx := context.WithoutCancel(cmd.Context())

	if !command.holdBack(settle) {
		if _, err := lock.clear(ctx, "The command was not run."); err != nil {
			return fmt.Errorf("the command was not run: %w, and %w", errInterrupted, err)
		}
		return fmt.Errorf("the command was not run: %w", errInterrupted)
	}
	if code, err := command.run(); err != nil {
		return &exitError{lock.afterFailure(ctx, err), code}
	}
	if err := lock.afterSuccess(ctx); err != nil {
		return fmt.Errorf("the command succeeded, but %w", err)
	}
	return nil
}

// A runLock is the window of one run.
type runLock struct {
	api    *remote
	stderr io.Writer
	id     string
	// revision is the first that has the window.
	revision int64
	// remedy is the command line that clears it.
	remedy string
}

// afterFailure leaves the window alone, and adds to the cause what became of it.
func (l runLock) afterFailure(ctx context.Context, cause error) error {
	if lost, err := l.isLost(ctx); err == nil && lost {
		return fmt.Errorf("%w, and %w", cause, errLockLost)
	}
	return fmt.Errorf("%w\nWrites stay locked. Once it is safe, run: %s", cause, l.remedy)
}

// afterSuccess clears the window, and fails unless it locked to the end.
func (l runLock) afterSuccess(ctx context.Context) error {
	// Clearing cannot tell, as it also succeeds for a window that is gone.
	lost, err := l.isLost(ctx)
	if err != nil {
		return l.mayRemain(err)
	}
	view, err := l.clear(ctx, "The command succeeded.")
	switch {
	case lost:
		return errors.Join(errLockLost, err)
	case err != nil || !l.api.asJSON:
		return err
	default:
		return l.api.print(view, nil)
	}
}

func (l runLock) isLost(ctx context.Context) (bool, error) {
	view, err := l.api.Operator(ctx)
	if err != nil {
		return false, err
	}
	locks := slices.ContainsFunc(view.MaintenanceWindows, func(window status.WindowView) bool {
		return window.ID == l.id && window.Locks()
	})
	// A replica that lags has not lost the window: it has yet to see it.
	return !locks && view.Revision >= l.revision, nil
}

func (l runLock) clear(ctx context.Context, note string) (*status.OperatorView, error) {
	view, err := l.api.ClearMaintenance(ctx, client.ClearMaintenanceRequest{ID: l.id, Reason: note})
	if err != nil {
		return nil, l.mayRemain(err)
	}
	fmt.Fprintln(l.stderr, strings.Join(afterLifting("Cleared "+l.id+".", view.PublicView), "\n"))
	return view, nil
}

func (l runLock) mayRemain(cause error) error {
	return fmt.Errorf("writes may still be locked: %w\nTo unlock them, run: %s", l.api.explain(cause), l.remedy)
}
