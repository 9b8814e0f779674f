package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/statusportal/portal/internal/config"
)

func newCheckCommand(env environment) *cobra.Command {
	return &cobra.Command{
		Use:   "check [FILE]",
		Short: "Validate portal.yaml",
		Long:  "Validate portal.yaml as the portal would at its start, and list every problem by line.",
		Args:  atMostArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := configFile(cmd, args, env)
			if err != nil {
				return err
			}
			checked, err := config.Load(path, env.lookupEnv)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(env.stdout, "%s is valid: %q, with %s and %s\n", path, checked.Page.Title,
				count(len(checked.Catalog.Scopes), "scope"), count(len(checked.Catalog.Components), "component"))
			return err
		},
	}
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
