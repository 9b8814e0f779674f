package main

import "github.com/spf13/cobra"

func newReplayCommand(environment) *cobra.Command { return &cobra.Command{Use: "replay"} }
