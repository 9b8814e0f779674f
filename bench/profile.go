//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
	"time"
)

// profileVariable tells testdata/profiler.go where to write.
const profileVariable = "BENCH_PROFILE"

// A profile is the path of a row's profiles, without the extension. The empty one does nothing.
type profile string

// prepareProfiles returns an overlay that adds the profiler to the portal's main package.
func (b *bench) prepareProfiles() (overlay string, err error) {
	if b.profile, err = filepath.Abs(b.profile); err != nil {
		return "", err
	}
	if err := os.MkdirAll(b.profile, 0o750); err != nil {
		return "", err
	}
	overlay = filepath.Join(b.scratch, "overlay.json")
	added, source := filepath.Join(b.root, "cmd/portal/bench_profiler.go"), filepath.Join(b.root, "bench/testdata/profiler.go")
	return overlay, writeJSON(overlay, object{"Replace": object{added: source}})
}

func (b *bench) profileOf(row string) profile {
	if b.profile == "" || row == "" {
		return ""
	}
	return profile(filepath.Join(b.profile, regexp.MustCompile(`\W+`).ReplaceAllString(row, "-")))
}

// restart drops what the CPU profile has so far.
func (p profile) restart(s *server) {
	if p != "" {
		_ = s.cmd.Process.Signal(syscall.SIGUSR1) // A server that has ended fails its row.
		// The runtime takes up to 200 ms to end a profile.
		time.Sleep(300 * time.Millisecond)
	}
}

// save waits for the heap profile, which appears last.
func (p profile) save(s *server) error {
	if p == "" {
		return nil
	}
	heap := string(p) + ".heap.prof"
	if err := os.RemoveAll(heap); err != nil {
		return err
	}
	if err := s.cmd.Process.Signal(syscall.SIGUSR2); err != nil {
		return fmt.Errorf("ask for %s: %w", heap, err)
	}
	for deadline := time.Now().Add(patience); !exists(heap); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return fmt.Errorf("the portal did not write %s", heap)
		}
	}
	return nil
}
