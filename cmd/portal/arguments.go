package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/statusportal/portal/domain/access"
)

const roleUsage = "the `role`: ADMIN, MAINTAINER or SERVICE"

// hostCaller is who the audit trail names for a command that works on the database.
func hostCaller() access.Caller { return access.Caller{Actor: access.Host()} }

// subject returns what a command acts on, given as its one argument or in the named flag.
func subject(cmd *cobra.Command, args []string, flagName string) (string, error) {
	flag := cmd.Flags().Lookup(flagName)
	switch {
	case flag.Changed && len(args) > 0:
		return "", usageError(cmd, fmt.Sprintf("give --%s or an argument, not both", flagName))
	case flag.Changed:
		return flag.Value.String(), nil
	case len(args) > 0:
		return args[0], nil
	default:
		return "", usageError(cmd, fmt.Sprintf("--%s is required", flagName))
	}
}

func requiredRole(cmd *cobra.Command) (access.Role, error) {
	text, err := subject(cmd, nil, "role")
	if err != nil {
		return "", err
	}
	return access.ParseRole(text)
}
