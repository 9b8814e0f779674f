package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/statusportal/portal/domain/status"
)

func newStatusCommand(env environment) *cobra.Command {
	return asRemote(&cobra.Command{
		Use:   "status",
		Short: "Show the status of a running portal",
		Long:  "Show the status of a running portal. It needs no token, and exits 0 in every state.",
		Args:  atMostArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			api, err := openRemote(cmd, env, "")
			if err != nil {
				return err
			}
			view, err := api.Status(cmd.Context())
			if err != nil {
				return api.explain(err)
			}
			return api.print(view, statusLines(view))
		},
	})
}

func statusLines(view *status.PublicView) []string {
	lines := append([]string{oneLine(fmt.Sprintf("%s: %s", view.State, view.Summary))}, lockLines(view, "", "")...)
	for _, id := range slices.Sorted(maps.Keys(view.Components)) {
		if component := view.Components[id]; component.Problem != "" {
			lines = append(lines, "  "+oneLine(fmt.Sprintf("%s has %s: %s", id, describeImpact(component.Impact), component.Problem)))
		}
	}
	var announced []string
	for _, window := range view.MaintenanceWindows {
		switch {
		case !window.Active:
			announced = append(announced, "  "+describeWindow(window))
		case !window.Locks():
			lines = append(lines, "  "+describeWindow(window))
		}
	}
	lines = append(lines, titled("Announced:", announced)...)
	if view.Stale {
		lines = append(lines, "The portal cannot reach its database, so this is the last status that it knew.")
	}
	return lines
}
