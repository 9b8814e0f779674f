package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/statusportal/portal/internal/auth"
)

const enrolHelp = `The password is asked for at a terminal, and is otherwise the first line of
standard input. The otpauth:// URI for an authenticator app goes to standard
output, and the recovery codes go to standard error.`

func newUserAddCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add --email ADDRESS --role ROLE",
		Short: "Add an operator",
		Long:  "Add an operator, who can sign in at once.\n\n" + enrolHelp,
		Args:  atMostArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			email, err := subject(cmd, args, "email")
			if err != nil {
				return err
			}
			role, err := requiredRole(cmd)
			if err != nil {
				return err
			}
			return withInstallation(cmd, env, func(ctx context.Context, inst *installation) error {
				password, err := readPassword(ctx, env)
				if err != nil {
					return err
				}
				factor, err := inst.auth.AddUser(ctx, hostCaller(), email, role, password)
				if err != nil {
					return err
				}
				fmt.Fprintf(env.stderr, "Added %s as %s.\n", email, role)
				return printSecondFactor(env, factor)
			})
		},
	}
	cmd.Flags().String("email", "", emailUsage)
	cmd.Flags().String("role", "", roleUsage)
	return cmd
}

func newUserResetCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reset [ADDRESS]",
		Short: "Give an operator a new password and second factor",
		Long:  "Give an operator a new password and second factor, and sign them out everywhere.\n\n" + enrolHelp,
		Args:  atMostArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			email, err := subject(cmd, args, "email")
			if err != nil {
				return err
			}
			return withExistingInstallation(cmd, env, func(ctx context.Context, inst *installation) error {
				password, err := readPassword(ctx, env)
				if err != nil {
					return err
				}
				factor, err := inst.auth.ResetUser(ctx, hostCaller(), email, password)
				if err != nil {
					return err
				}
				fmt.Fprintf(env.stderr, "Reset %s, and signed them out everywhere.\n", email)
				return printSecondFactor(env, factor)
			})
		},
	}
	cmd.Flags().String("email", "", emailUsage)
	return cmd
}

// printSecondFactor keeps standard output to the URI, so that it can be piped to a QR encoder.
func printSecondFactor(env environment, factor auth.SecondFactor) error {
	fmt.Fprint(env.stderr, "\nGive an authenticator app the otpauth:// URI, or type in the secret that it holds.\n\n")
	if _, err := fmt.Fprintln(env.stdout, factor.Key.URI); err != nil {
		return err
	}
	fmt.Fprint(env.stderr, "\nEach recovery code works once in place of the app's code. They are not shown again.\n\n")
	for _, code := range factor.RecoveryCodes {
		fmt.Fprintln(env.stderr, " ", code)
	}
	return nil
}
