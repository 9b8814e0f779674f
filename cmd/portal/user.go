package main

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/statusportal/portal/domain/access"
)

const emailUsage = "the operator's sign-in `address`"

func newUserCommand(env environment) *cobra.Command {
	return newGroup("user", "Manage operators, directly in the database",
		newUserAddCommand(env),
		newUserListCommand(env),
		newUserResetCommand(env),
		newUserRemoveCommand(env),
	)
}

func newUserListCommand(env environment) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the operators",
		Args:  atMostArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withExistingInstallation(cmd, env, func(ctx context.Context, inst *installation) error {
				users, err := inst.auth.Users(ctx, hostCaller())
				if err != nil {
					return err
				}
				if len(users) == 0 {
					fmt.Fprintf(env.stderr, "There are no operators in %s.\n", describeDatabase(inst.settings))
					return nil
				}
				rows := make([][]string, len(users))
				for i, user := range users {
					rows[i] = []string{
						user.Email, string(user.Role), timeOrNever(user.SignedInAt), strconv.Itoa(user.RecoveryCodesLeft), userStatus(user),
					}
				}
				return printTable(env.stdout, []string{"EMAIL", "ROLE", "SIGNED IN", "RECOVERY CODES", "STATUS"}, rows)
			})
		},
	}
}

func userStatus(user access.User) string {
	switch {
	case !user.Enrolled:
		return "awaiting enrolment"
	case !user.ClosedUntil.IsZero():
		return "closed until " + timeOrNever(user.ClosedUntil)
	default:
		return "active"
	}
}

func newUserRemoveCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "remove [ADDRESS]",
		Short: "Remove an operator and sign them out",
		Args:  atMostArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			email, err := subject(cmd, args, "email")
			if err != nil {
				return err
			}
			return withExistingInstallation(cmd, env, func(ctx context.Context, inst *installation) error {
				if err := inst.auth.RemoveUser(ctx, hostCaller(), email); err != nil {
					return err
				}
				fmt.Fprintf(env.stderr, "Removed %s. Any API tokens that they created still work.\n", email)
				return nil
			})
		},
	}
	cmd.Flags().String("email", "", emailUsage)
	return cmd
}
