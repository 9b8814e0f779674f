package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/sigreport"
	"github.com/statusportal/portal/internal/config"
)

const maxReplayLine = 1 << 20

func newReplayCommand(env environment) *cobra.Command {
	var sourceName string
	command := &cobra.Command{
		Use:   "replay FILE",
		Short: "Show what a policy would have done to recorded signature events",
		Long: "Read one JSON event a line, in order of time, and judge them as a source's policy in\n" +
			"portal.yaml would in enforce. Each change of level is printed as a JSON line, and the\n" +
			"totals go to standard error. A FILE of - is standard input.",
		Example: "  portal replay events.jsonl --source payments",
		Args:    atMostArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(cmd, "name a file of events, or - for standard input")
			}
			source, err := loadSource(cmd, env, sourceName)
			if err != nil {
				return err
			}
			_, err = awaitInput(cmd.Context(), func() ([]byte, error) { return nil, replay(cmd.Context(), env, source, args[0]) })
			return err
		},
	}
	command.Flags().StringVar(&sourceName, "source", "default", "the `name` of the source whose policy to apply")
	return command
}

func loadSource(cmd *cobra.Command, env environment, name string) (config.Source, error) {
	_, cfg, err := loadSettingsAndConfig(cmd, env)
	if err != nil {
		return config.Source{}, err
	}
	source, ok := cfg.Escalation.Source(name)
	if !ok {
		var names []string
		for _, known := range cfg.Escalation.Sources() {
			names = append(names, known.Name)
		}
		return config.Source{}, fmt.Errorf("there is no source %q; the sources are %s", name, strings.Join(names, ", "))
	}
	return source, nil
}

func replay(ctx context.Context, env environment, source config.Source, path string) error {
	input := env.stdin
	if path == "-" {
		path = "standard input"
	} else {
		file, err := os.Open(path) //nolint:gosec // The operator names the file.
		if err != nil {
			return err
		}
		defer file.Close()
		input = file
	}

	var writeErr error
	output := json.NewEncoder(env.stdout)
	player, err := sigreport.NewReplay(source.Policy, func(move sigreport.Move) {
		writeErr = cmp.Or(writeErr, output.Encode(move))
	})
	if err != nil {
		return err
	}
	err = eachLine(path, input, func(line []byte) error {
		event, err := sigreport.DecodeEvent(line)
		if err != nil {
			return err
		}
		return cmp.Or(player.Play(event), writeErr, ctx.Err())
	})
	if err != nil {
		return err
	}
	_, err = io.WriteString(env.stderr, summarizeReplay(source, player.Totals()))
	return err
}

// eachLine hands on every line that is not blank, and puts the place before an error.
func eachLine(name string, input io.Reader, handle func([]byte) error) error {
	lines := bufio.NewScanner(asUTF8(input))
	lines.Buffer(nil, maxReplayLine)
	number := 1
	for ; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		if err := handle(lines.Bytes()); err != nil {
			return fmt.Errorf("%s:%d: %w", name, number, err)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("%s:%d: the line is longer than %d MiB; give one event a line", name, number, maxReplayLine>>20)
	}
	return lines.Err()
}

func summarizeReplay(source config.Source, t sigreport.Totals) string {
	summary := fmt.Sprintf("%s over %v, judged by the source %s\n"+
		"enforce would have refused %d of %s\n"+
		"transitions: %d to soft, %d to blocked, %d to normal\n",
		count(t.Events, "event"), t.Last.Sub(t.First), source.Name, t.Refused, count(t.Metered, "metered call"),
		t.Moves[sigobserve.LevelSoft], t.Moves[sigobserve.LevelBlocked], t.Moves[sigobserve.LevelNormal])
	if source.Policy.Rate < 0 {
		summary += "its rate is negative, which turns the policy off\n"
	}
	return summary
}
