package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func newRootCommand(env environment) *cobra.Command {
	root := newGroup("portal", "A status page that also enforces what it says",
		newServeCommand(env),
		newDemoCommand(env),
		newInitCommand(env),
		newCheckCommand(env),
		newRedactCommand(env),
		newUserCommand(env),
		newTokenCommand(env),
		newStatusCommand(env),
		newPauseCommand(env),
		newResumeCommand(env),
		newMaintenanceCommand(env),
		newReleaseCommand(env),
		newReplayCommand(env),
		newBackupCommand(env),
		newRestoreCommand(env),
		newImportCommand(env),
		newHealthCommand(env),
		newVersionCommand(env),
	)
	// run prints the error, once.
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetIn(env.stdin)
	root.SetOut(env.stdout)
	root.SetErr(env.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return usageError(cmd, err.Error()) })
	addSettingFlags(root)
	return root
}

// newGroup returns a command that only holds others. Left to itself, cobra
// would answer a mistyped one below the root with help and exit status 0.
func newGroup(name, summary string, commands ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{
		Use:                        name,
		Short:                      summary,
		Args:                       cobra.ArbitraryArgs,
		SuggestionsMinimumDistance: 2,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cmd.Help()
			}
			if meant := cmd.SuggestionsFor(args[0]); len(meant) > 0 {
				return fmt.Errorf("unknown command %q; did you mean %q?", args[0], meant[0])
			}
			return usageError(cmd, fmt.Sprintf("unknown command %q", args[0]))
		},
	}
	group.AddCommand(commands...)
	return group
}

// atMostArgs does not repeat what it refuses, which may be a password.
func atMostArgs(limit int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) > limit {
			return usageError(cmd, "too many arguments")
		}
		return nil
	}
}

func usageError(cmd *cobra.Command, cause string) error {
	return fmt.Errorf("%s; see `%s --help`", cause, cmd.CommandPath())
}
