package main

import "github.com/spf13/cobra"

func newReleaseCommand(environment) *cobra.Command { return &cobra.Command{Use: "release"} }
