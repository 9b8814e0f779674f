package main

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"
)

//go:embed starter.yaml
var starterConfig string

func newInitCommand(env environment) *cobra.Command {
	return &cobra.Command{
		Use:   "init [FILE]",
		Short: "Write a commented portal.yaml",
		Args:  atMostArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := configFile(cmd, args, env)
			if err != nil {
				return err
			}
			if err := writeStarterConfig(path); err != nil {
				return err
			}
			_, err = fmt.Fprintf(env.stdout, "Wrote %s. Edit it, then run `portal check`.\n", path)
			return err
		},
	}
}

func writeStarterConfig(path string) error {
	//nolint:gosec // The operator chooses the file, and secrets reach it through variables.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists, and was left as it is", path)
	}
	if err != nil {
		return err
	}
	_, err = file.WriteString(starterConfig)
	return errors.Join(err, file.Close())
}
