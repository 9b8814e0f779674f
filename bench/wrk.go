//go:build linux

package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// wrkTick is how often wrk looks whether it is to stop.
const wrkTick = 100 * time.Millisecond

// A tally is what wrk counted.
type tally struct {
	requests, bytes float64
	elapsed         time.Duration
}

// wrk loads a server for the length of a round. Its own -d takes only whole seconds, so a signal ends it.
// Meanwhile it calls write, unless that is nil, at each writeInterval.
func (b *bench) wrk(ctx context.Context, s *server, r request, write func() error) (tally, error) {
	args := []string{"-t1", "-c32", "-d1h", "-s", filepath.Join(b.root, "bench/testdata/tally.lua")}
	for name, value := range r.headers {
		args = append(args, "-H", name+": "+value)
	}
	cmd := command(ctx, b.loadCore, "wrk", append(args, s.url(r.path))...)
	var printed strings.Builder
	cmd.Stdout, cmd.Stderr = &printed, &printed
	if err := cmd.Start(); err != nil {
		return tally{}, err
	}
	awaitSecondThread(cmd.Process.Pid)
	stopWriting := func() error { return nil }
	if write != nil {
		stopWriting = every(writeInterval, write)
	}
	time.Sleep(b.duration - wrkTick/4)
	_ = cmd.Process.Signal(os.Interrupt) // If wrk has ended, Wait says why.
	if err := cmp.Or(stopWriting(), cmd.Wait()); err != nil {
		return tally{}, fmt.Errorf("wrk: %w\n%s", err, &printed)
	}
	return parseTally(printed.String())
}

func parseTally(printed string) (t tally, err error) {
	var microseconds, failures int64
	_, line, _ := strings.Cut(printed, "\ntally ")
	if _, err := fmt.Sscan(line, &t.requests, &t.bytes, &microseconds, &failures); err != nil {
		return t, fmt.Errorf("read wrk's tally: %w\n%s", err, printed)
	}
	if failures > 0 {
		return t, fmt.Errorf("wrk had %d errors in %.0f requests:\n%s", failures, t.requests, printed)
	}
	t.elapsed = time.Duration(microseconds) * time.Microsecond
	return t, nil
}

// awaitSecondThread returns once wrk has begun its load, or has ended.
func awaitSecondThread(pid int) {
	status := fmt.Sprintf("/proc/%d/status", pid)
	for {
		threads, err := procField(status, "Threads")
		if state, _ := procField(status, "State"); err != nil || threads != "1" || strings.HasPrefix(state, "Z") {
			return
		}
		time.Sleep(time.Millisecond)
	}
}
