// Command portal runs and manages a Status Portal.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
)

// An environment is what a command sees of its process, so that a test can be one.
type environment struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	lookupEnv      func(string) (string, bool)
}

// An exitError is a failure with an exit status of its own.
type exitError struct {
	error

	status int
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After the first signal, a second one ends a shutdown that hangs.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:], environment{
		stdin:     os.Stdin,
		stdout:    os.Stdout,
		stderr:    os.Stderr,
		lookupEnv: os.LookupEnv,
	}))
}

// run carries out one command line and returns its exit status.
func run(ctx context.Context, args []string, env environment) int {
	root := newRootCommand(env)
	// Never nil, which cobra would replace with the arguments of the process.
	root.SetArgs(append([]string{}, args...))
	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintf(env.stderr, "portal: %v\n", err)
		if failed, ok := errors.AsType[*exitError](err); ok {
			return failed.status
		}
		return 1
	}
	return 0
}
