//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"time"
)

func (in *installation) commandJobs() []job {
	// Each round finds nothing at the path "fresh".
	timing := func(name, input string, stdin func() ([]byte, error), args ...string) job {
		return single(in.row("command/"+name), func(ctx context.Context) (figure, error) {
			given, err := stdin()
			if err != nil {
				return figure{}, err
			}
			return in.measureCommand(ctx, input, given, args)
		})
	}
	nothing := func() ([]byte, error) { return nil, nil }
	log := func() ([]byte, error) { return in.generator().pastedLog(), nil }
	events := func() ([]byte, error) { return in.generator().recordedEvents(time.Now().Add(-day)) }
	return []job{
		timing("check", fmt.Sprintf("%d components and %d probes", in.components, in.probes), nothing, "check"),
		timing("redact", fmt.Sprintf("%d KB of logs", in.logBytes/1000), log, "redact"),
		timing("replay", fmt.Sprintf("%d events", in.events), events, "replay", "-"),
		timing("import", fmt.Sprintf("%d incidents", in.incidents), nothing, "import", "statuspage", "incidents.json", "--data", "fresh"),
		timing("backup", "the whole installation", nothing, "backup", "fresh"),
	}
}

func (in *installation) measureCommand(ctx context.Context, input string, stdin []byte, args []string) (figure, error) {
	if err := in.prepare(ctx); err != nil {
		return figure{}, err
	}
	samples, err := repeat(in.fewRounds(), func() (float64, error) {
		if err := os.RemoveAll(in.path("fresh")); err != nil {
			return 0, err
		}
		cmd := in.command(ctx, args...)
		cmd.Stdin = bytes.NewReader(stdin)
		return timed(func() error {
			_, err := output(cmd)
			return err
		})()
	})
	return figure{unit: "ms", portal: samples, note: input}, err
}
