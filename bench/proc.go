//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

func readText(path string) (string, error) {
	content, err := os.ReadFile(filepath.Clean(path))
	return string(content), err
}

// procField returns a value from a file whose lines are "name: value".
func procField(path, name string) (string, error) {
	text, err := readText(path)
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(text) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value), nil
		}
	}
	return "", fmt.Errorf("%s has no %s", path, name)
}

// chooseCores gives the server the last core that this process may use, and the load the first.
func chooseCores() (server, load, all string, err error) {
	if all, err = procField("/proc/self/status", "Cpus_allowed_list"); err != nil {
		return "", "", "", err
	}
	ends := strings.FieldsFunc(all, func(r rune) bool { return r == ',' || r == '-' })
	if len(ends) < 2 {
		return "", "", "", errors.New("the server and the load need a core each")
	}
	return ends[len(ends)-1], ends[0], all, nil
}

// kibibytes returns a measure of a process's memory, such as Rss or Pss.
func kibibytes(pid int, measure string) (amount float64, err error) {
	value, err := procField(fmt.Sprintf("/proc/%d/smaps_rollup", pid), measure)
	if err == nil {
		_, err = fmt.Sscan(value, &amount)
	}
	return amount, err
}

// cpuTime adds up the scheduler's nanoseconds for each thread. The ticks in
// /proc/PID/stat are too coarse for a short round.
func cpuTime(pid int) (total time.Duration, err error) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid)) // Only a malformed pattern fails.
	if len(threads) == 0 {
		return 0, fmt.Errorf("process %d has ended, or the kernel keeps no schedstat", pid)
	}
	for _, thread := range threads {
		var ran time.Duration
		text, err := readText(thread)
		if err == nil {
			_, err = fmt.Sscan(text, &ran)
		}
		if err != nil {
			return 0, err
		}
		total += ran
	}
	return total, nil
}

// cpuDuring returns the CPU time that a process takes while work runs.
func cpuDuring(pid int, work func() error) (time.Duration, error) {
	before, err := cpuTime(pid)
	if err != nil {
		return 0, err
	}
	if err := work(); err != nil {
		return 0, err
	}
	after, err := cpuTime(pid)
	return after - before, err
}

// sendQueues reads the table in /proc/net/tcp. It returns the bytes that wait on
// each established connection from one port, by the peer's port.
func sendQueues(table string, port int) map[int]int {
	const established = 1
	queues := make(map[int]int)
	for line := range strings.Lines(table) {
		var slot, localHost, localPort, peerHost, peerPort, state, queued int
		_, err := fmt.Sscanf(line, "%d: %x:%x %x:%x %x %x:", &slot, &localHost, &localPort, &peerHost, &peerPort, &state, &queued)
		if err == nil && localPort == port && state == established {
			queues[peerPort] = queued
		}
	}
	return queues
}
