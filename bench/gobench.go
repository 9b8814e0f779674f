//go:build linux

package main

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// A goBenchmark is a selection of a package's own benchmarks.
type goBenchmark struct {
	pkg, pattern string
	// benchtime is the length of a round if it is empty.
	benchtime string
	// usesTwoCores gives it the load's core too, and isSlow a single round.
	usesTwoCores, isSlow bool
}

// results have a sample for each round, by the benchmark's name and then by unit.
type results map[string]map[string][]float64

// runGo runs the whole selection in each round, so that a benchmark alternates with its baseline.
func (b *bench) runGo(ctx context.Context, g goBenchmark) (results, error) {
	program, err := b.compile(ctx, g.pkg, "test", "-c")
	if err != nil {
		return nil, err
	}
	cores, threads, rounds := b.serverCore, "1", b.fewRounds()
	if g.usesTwoCores {
		cores, threads = b.serverCore+","+b.loadCore, "2"
	}
	if g.isSlow {
		rounds = 1
	}
	if g.benchtime == "" {
		g.benchtime = b.duration.String()
	}
	all := make(results)
	for range rounds {
		cmd := command(ctx, cores, program, "-test.run=^$", "-test.benchmem", "-test.bench="+g.pattern, "-test.benchtime="+g.benchtime, "-test.cpu="+threads)
		cmd.Dir = filepath.Join(b.root, g.pkg)
		printed, err := output(cmd)
		if err != nil {
			return nil, err
		}
		all.add(printed, threads)
	}
	return all, nil
}

// add reads lines such as "BenchmarkAllow/engine-2  1000  78 ns/op  0 allocs/op".
func (r results) add(printed, threads string) {
	for _, line := range regexp.MustCompile(`(?m)^Benchmark(\S+)\s+\d+\s+(.+)$`).FindAllStringSubmatch(printed, -1) {
		name, fields := strings.TrimSuffix(line[1], "-"+threads), strings.Fields(line[2])
		if r[name] == nil {
			r[name] = make(map[string][]float64)
		}
		for ; len(fields) >= 2; fields = fields[2:] {
			if value, err := strconv.ParseFloat(fields[0], 64); err == nil {
				r[name][fields[1]] = append(r[name][fields[1]], value)
			}
		}
	}
}

// samples fails for a benchmark that was renamed or skipped.
func (r results) samples(name, unit string) ([]float64, error) {
	if len(r[name][unit]) == 0 {
		return nil, fmt.Errorf("no benchmark %s reported %s", name, unit)
	}
	return r[name][unit], nil
}
