package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// An event is one line of "go test -json"; see "go doc test2json".
type event struct{ Action, Package, Test, Output string }

var (
	// progressLine matches what "go test" prints only when verbose.
	progressLine = regexp.MustCompile(`^(=== |PASS\n|\s*--- (PASS|SKIP))`)
	// logLine matches the first line of a message from a test.
	logLine = regexp.MustCompile(`(?m)^\s+\S+\.go:\d+: (.*)`)
)

// A report prints events much as plain "go test" would, and keeps count.
type report struct {
	out     io.Writer
	running map[string]map[string][]string // output so far, by package and test
	passed  int
	skipped map[string][]string // test names, by reason
}

func newReport(out io.Writer) *report {
	return &report{out: out, running: map[string]map[string][]string{}, skipped: map[string][]string{}}
}

func (r *report) read(events io.Reader) error {
	lines := bufio.NewScanner(events)
	for lines.Scan() {
		var e event
		if json.Unmarshal(lines.Bytes(), &e) != nil {
			e = event{Output: lines.Text() + "\n"}
		}
		if progressLine.MatchString(e.Output) {
			continue
		}
		if e.Test == "" {
			r.addPackageEvent(e)
		} else {
			r.addTestEvent(e)
		}
	}
	r.printSkips()
	return lines.Err()
}

func (r *report) addPackageEvent(e event) {
	switch e.Action {
	case "start":
		r.running[e.Package] = map[string][]string{}
	case "fail":
		// A timeout or a crash leaves its trace with a test that never ends.
		for _, test := range slices.Sorted(maps.Keys(r.running[e.Package])) {
			fmt.Fprintf(r.out, "--- UNFINISHED: %s\n%s", test, strings.Join(r.running[e.Package][test], ""))
		}
	default:
		fmt.Fprint(r.out, e.Output)
	}
}

func (r *report) addTestEvent(e event) {
	tests := r.running[e.Package]
	switch e.Action {
	case "pass":
		r.passed++
	case "fail":
		fmt.Fprint(r.out, strings.Join(tests[e.Test], ""))
	case "skip":
		reason := lastMessage(strings.Join(tests[e.Test], ""))
		r.skipped[reason] = append(r.skipped[reason], e.Test)
	default:
		tests[e.Test] = append(tests[e.Test], e.Output)
		return
	}
	delete(tests, e.Test)
}

func (r *report) printSkips() {
	for _, reason := range slices.Sorted(maps.Keys(r.skipped)) {
		tests := r.skipped[reason]
		which := tests[0]
		if others := len(tests) - 1; others > 0 {
			which += fmt.Sprintf(" and %d more", others)
		}
		fmt.Fprintf(r.out, "SKIPPED: %s (%s)\n", reason, which)
	}
}

func lastMessage(output string) string {
	messages := logLine.FindAllStringSubmatch(output, -1)
	if len(messages) == 0 {
		return "no reason given"
	}
	return messages[len(messages)-1][1]
}
