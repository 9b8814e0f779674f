// Gotest runs "go test" with the given arguments and ends by listing what was
// skipped and why, which "go test" shows only among the noise of -v. With
// PORTAL_TEST_REQUIRE_ALL=1, any skipped test fails the run.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"

	"github.com/statusportal/portal/internal/testenv"
)

func main() {
	if err := run(context.Background(), os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "gotest:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	cmd := exec.CommandContext(ctx, "go", append([]string{"test", "-json"}, args...)...)
	cmd.Stderr = os.Stderr
	events, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	r := newReport(out)
	if err := errors.Join(r.read(events), cmd.Wait()); err != nil {
		return err
	}
	switch {
	case len(r.skipped) > 0 && testenv.RequireAll():
		return fmt.Errorf("tests were skipped, which %s=1 forbids", testenv.RequireAllVariable)
	case len(r.skipped) == 0 && r.passed == 0:
		return errors.New("no test ran")
	default:
		return nil
	}
}
