// Package testenvtest lets a test watch a test helper fail or skip.
package testenvtest

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"
)

// An Outcome is how a function given to [Run] ended.
type Outcome struct {
	Failed, Skipped bool
	Output          string // the messages it failed or skipped with
}

// Run calls test, and then its cleanups, with a [testing.TB] that records
// failures and skips instead of passing them on to tb. Only Errorf, Fatalf and
// Skipf are recorded.
func Run(tb testing.TB, test func(testing.TB)) Outcome {
	tb.Helper()
	r := &recorder{TB: tb}
	isolate(func() { test(r) })
	for _, cleanup := range slices.Backward(r.cleanups) {
		isolate(cleanup)
	}
	return r.outcome
}

// isolate gives f a goroutine of its own for Fatal and Skip to end.
func isolate(f func()) {
	var group sync.WaitGroup
	group.Go(f)
	group.Wait()
}

type recorder struct {
	testing.TB
	outcome  Outcome
	cleanups []func()
}

func (r *recorder) Cleanup(f func()) { r.cleanups = append(r.cleanups, f) }

func (r *recorder) Errorf(format string, args ...any) {
	r.outcome.Failed = true
	r.outcome.Output += fmt.Sprintf(format, args...) + "\n"
}

func (r *recorder) Fatalf(format string, args ...any) {
	r.Errorf(format, args...)
	runtime.Goexit()
}

func (r *recorder) Skipf(format string, args ...any) {
	r.outcome.Skipped = true
	r.outcome.Output += fmt.Sprintf(format, args...) + "\n"
	runtime.Goexit()
}
