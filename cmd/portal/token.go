package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"
)

func newTokenCommand(env environment) *cobra.Command {
	return newGroup("token", "Manage API tokens, directly in the database",
		newTokenCreateCommand(env),
		newTokenListCommand(env),
		newTokenRevokeCommand(env),
	)
}

func newTokenCreateCommand(env environment) *cobra.Command {
	var expires duration
	cmd := &cobra.Command{
		Use:     "create --name NAME --role ROLE",
		Short:   "Create an API token, and print it alone on standard output",
		Example: "  TOKEN=$(portal token create --name deploys --role MAINTAINER --expires 30d)",
		Args:    atMostArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			name, err := subject(cmd, args, "name")
			if err != nil {
				return err
			}
			role, err := requiredRole(cmd)
			if err != nil {
				return err
			}
			return withInstallation(cmd, env, func(ctx context.Context, inst *installation) error {
				token, secret, err := inst.auth.CreateToken(ctx, hostCaller(), name, role, time.Duration(expires))
				if err != nil {
					return err
				}
				fmt.Fprintf(env.stderr, "Created the %s token %q (expires: %s). It is not shown again.\n",
					token.Role, token.Name, timeOrNever(token.ExpiresAt))
				_, err = fmt.Fprintln(env.stdout, secret)
				return err
			})
		},
	}
	cmd.Flags().String("name", "", "a `name` that says what the token is for")
	cmd.Flags().String("role", "", roleUsage)
	cmd.Flags().Var(&expires, "expires", "how long it lasts, such as 720h or 30d (default 90d, and no end for SERVICE)")
	return cmd
}

func newTokenListCommand(env environment) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the API tokens that have not expired",
		Args:  atMostArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withExistingInstallation(cmd, env, func(ctx context.Context, inst *installation) error {
				tokens, err := inst.auth.Tokens(ctx, hostCaller())
				if err != nil {
					return err
				}
				if len(tokens) == 0 {
					fmt.Fprintf(env.stderr, "There are no API tokens in %s.\n", describeDatabase(inst.settings))
					return nil
				}
				rows := make([][]string, len(tokens))
				for i, token := range tokens {
					rows[i] = []string{token.ID, token.Name, string(token.Role), timeOrNever(token.ExpiresAt), token.CreatedBy}
				}
				return printTable(env.stdout, []string{"ID", "NAME", "ROLE", "EXPIRES", "CREATED BY"}, rows)
			})
		},
	}
}

func newTokenRevokeCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "revoke [NAME | ID]",
		Short: "Revoke an API token",
		Args:  atMostArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			name, err := subject(cmd, args, "name")
			if err != nil {
				return err
			}
			return withExistingInstallation(cmd, env, func(ctx context.Context, inst *installation) error {
				if err := inst.auth.RevokeToken(ctx, hostCaller(), name); err != nil {
					return err
				}
				fmt.Fprintf(env.stderr, "Revoked the token %q.\n", name)
				return nil
			})
		},
	}
	cmd.Flags().String("name", "", "the token's `name`")
	return cmd
}
