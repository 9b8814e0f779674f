package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/statusportal/portal/client"
	"github.com/statusportal/portal/domain/sigreport"
)

func newReleaseCommand(env environment) *cobra.Command {
	var source string
	cmd := &cobra.Command{
		Use:     "release PRINCIPAL",
		Short:   "Return a throttled principal to normal, on a running portal and its fleet",
		Example: "  portal release 2c26b46b68ffc68ff99b453c1d30413413422d706483bfa0f98a5e886266e7ae --source payments",
		Args:    atMostArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			principal, err := principalArgument(cmd, args)
			if err != nil {
				return err
			}
			// An unset variable in a script must not widen the release to every source.
			if cmd.Flags().Changed("source") && strings.TrimSpace(source) == "" {
				return usageError(cmd, "--source must not be empty")
			}
			api, err := openRemoteAsAdmin(cmd, env)
			if err != nil {
				return err
			}
			result, err := api.Release(cmd.Context(), client.ReleaseRequest{Source: source, Principal: principal})
			if errors.Is(err, client.ErrUnconfirmed) {
				// The usual advice, to see `portal status`, would show no principal.
				return fmt.Errorf("%s: %w: it is safe to release again", api.url, err)
			}
			if err != nil {
				return api.explain(err)
			}
			return api.print(result, []string{describeRelease(principal, result.Released)})
		},
	}
	cmd.Flags().StringVar(&source, "source", "", "the one source to release it in, by `name` (default: every source)")
	return asRemote(cmd)
}

// principalArgument sends nothing but a hash, as anything else may be an identity.
func principalArgument(cmd *cobra.Command, args []string) (string, error) {
	if len(args) == 0 || strings.TrimSpace(args[0]) == "" {
		return "", usageError(cmd, "name a principal")
	}
	principal, err := sigreport.ParsePrincipal(strings.TrimSpace(args[0]))
	if err != nil {
		return "", usageError(cmd, err.Error())
	}
	return principal, nil
}

func describeRelease(principal string, sources []string) string {
	if len(sources) == 0 {
		return principal + " was not throttled at the portal. An instance that throttled it alone will let it go."
	}
	return oneLine(fmt.Sprintf("%s is back to normal in %s.", principal, strings.Join(sources, ", ")))
}
