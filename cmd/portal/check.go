package main

import (
	"fmt"
	"strings"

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
			_, err = fmt.Fprint(env.stdout, summarizeConfig(path, checked))
			return err
		},
	}
}

// summarizeConfig also names the dependencies that the present variables leave unprobed.
func summarizeConfig(path string, checked *config.Config) string {
	dependencies := fmt.Sprintf("%d dependencies", len(checked.Dependencies))
	if len(checked.Dependencies) == 1 {
		dependencies = "1 dependency"
	}
	var summary strings.Builder
	fmt.Fprintf(&summary, "%s is valid: %q, with %s, %s and %s\n", path, checked.Page.Title,
		count(len(checked.Catalog.Scopes), "scope"), count(len(checked.Catalog.Components), "component"), dependencies)
	for _, spec := range checked.Dependencies {
		if err := spec.Obstacle(); err != nil {
			fmt.Fprintf(&summary, "%s will not be probed: %v\n", spec.ID, err)
		}
	}
	return summary.String()
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
