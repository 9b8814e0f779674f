//go:build linux

// Command bench measures the built portal beside its baselines, with the server
// on one core and the load on another, and prints a Markdown table.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"syscall"
	"time"
)

type options struct {
	rows                  *regexp.Regexp
	sizes                 []size
	duration              time.Duration
	rounds, sockets       int
	seed                  uint64
	binary, keep, profile string
	list                  bool
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parseOptions(args []string, stderr io.Writer) (o options, err error) {
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(stderr)
	rows := flags.String("rows", "", "measure only the rows that match this `regexp`")
	sizeName := flags.String("size", "both", "the installation: small, large or both")
	flags.DurationVar(&o.duration, "duration", 300*time.Millisecond, "how long one side of a round of reads or of a Go benchmark lasts")
	flags.IntVar(&o.rounds, "rounds", 9, "rounds for each row; slow rows take a third as many")
	flags.IntVar(&o.sockets, "sockets", 10_000, "how many sockets to open")
	flags.Uint64Var(&o.seed, "seed", 1, "the seed of the generated inputs")
	flags.StringVar(&o.binary, "binary", "", "measure this `file` instead of building the portal")
	flags.StringVar(&o.keep, "keep", "", "keep the seeded installations in this `folder`, and reuse those that are there")
	flags.StringVar(&o.profile, "profile", "", "write the server's CPU and heap profiles for each row to this `folder`")
	flags.BoolVar(&o.list, "list", false, "name the rows, and measure nothing")
	if err := flags.Parse(args); err != nil {
		return o, err
	}

	o.sizes = slices.DeleteFunc(sizes(), func(s size) bool { return *sizeName != "both" && *sizeName != s.name })
	switch {
	case flags.NArg() > 0:
		return o, fmt.Errorf("unexpected argument %q; choose rows with -rows", flags.Arg(0))
	case len(o.sizes) == 0:
		return o, fmt.Errorf("-size must be small, large or both, not %q", *sizeName)
	case o.rounds < 1 || o.sockets < 2 || o.duration < wrkTick:
		return o, fmt.Errorf("-rounds must be at least 1, -sockets 2 and -duration %v", wrkTick)
	case o.binary != "" && o.profile != "":
		return o, errors.New("-profile needs a build of its own, so it cannot go with -binary")
	}
	o.rows, err = regexp.Compile(*rows)
	return o, err
}

// fewRounds is for the rows whose rounds take seconds.
func (o options) fewRounds() int { return (o.rounds + 2) / 3 }

// run goes on after a row that fails, so that one does not cost the whole run.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) (err error) {
	o, err := parseOptions(args, stderr)
	if err != nil {
		return err
	}
	b := &bench{options: o, log: stderr}
	jobs := b.chosenJobs()
	if len(jobs) == 0 {
		return fmt.Errorf("no row matches %q; -list names them", o.rows)
	}
	if o.list {
		for _, j := range jobs {
			for _, row := range j.rows {
				fmt.Fprintln(stdout, row)
			}
		}
		return nil
	}

	defer func() { err = errors.Join(err, b.close()) }()
	if err := b.open(ctx); err != nil {
		return err
	}
	fmt.Fprintf(stdout, "%s\n\n%s\n", b.describe(ctx), tableHead)
	for _, j := range jobs {
		figures, failure := j.measure(ctx, j.rows)
		if ctx.Err() != nil {
			return errors.Join(err, context.Cause(ctx))
		}
		for _, row := range j.rows {
			if failure != nil {
				fmt.Fprintln(stdout, tableLine(row, "", "", "", "", "**failed**", ""))
			} else {
				fmt.Fprintln(stdout, figures[row].line(row))
			}
		}
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", j.rows[0], failure))
		}
	}
	return err
}
