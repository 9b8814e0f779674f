//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// A goRow reads its figure from the results of a [goBenchmark].
type goRow struct {
	name string
	read func(results) (figure, error)
}

func (b *bench) goJobs() []job {
	jobs := []job{
		b.goJob(goBenchmark{pkg: "domain/status", pattern: "^Benchmark(Request|Job)Gate$"},
			reported("gate/nothing-blocked", "RequestGate/nothing_blocked", "ns/op", atMost(20)),
			reported("gate/read", "RequestGate/read", "ns/op", atMost(100)),
			reported("gate/write", "RequestGate/write", "ns/op", atMost(100)),
			reported("gate/long-write", "RequestGate/long_write", "ns/op", atMost(100)),
			reported("gate/escaped-write", "RequestGate/escaped_write", "ns/op", atMost(100)),
			reported("gate/refused", "RequestGate/refused", "ns/op", atMost(100)),
			reported("gate/uuids", "RequestGate/uuids", "ns/op", atMost(100)),
			reported("gate/outside-ascii", "RequestGate/outside_ASCII", "ns/op", atMost(100)),
			reported("gate/dot-segments", "RequestGate/dot_segments", "ns/op", atMost(100)),
			reported("gate/500-scopes/write", "RequestGate/write_among_500_scopes", "ns/op", atMost(100)),
			reported("gate/500-scopes/refused", "RequestGate/refused_among_500_scopes", "ns/op", atMost(100)),
			reported("gate/job/nothing-blocked", "JobGate/nothing_blocked", "ns/op", atMost(20)),
			reported("gate/job", "JobGate/mail.send", "ns/op", atMost(100)),
			reported("gate/deferred-job", "JobGate/trading.settle", "ns/op", atMost(100))),
		b.goJob(goBenchmark{pkg: "client", pattern: "^BenchmarkMiddleware$"},
			compared("middleware/nothing-blocked", "Middleware/NothingBlocked", "Middleware/BareHandler", target{}),
			compared("middleware/write", "Middleware/AnotherScopePaused", "Middleware/BareHandler", target{})),
	}
	for i, cores := range []string{"engine/one-core", "engine/two-cores"} {
		jobs = append(jobs, b.goJob(goBenchmark{pkg: "domain/escalation", pattern: "^Benchmark(Allow|Observe)$", usesTwoCores: i == 1},
			compared(cores+"/allow/x-time-rate", "Allow/engine", "Allow/x-time-rate", ratioAtMost(0.5)),
			compared(cores+"/allow/go-limiter", "Allow/engine", "Allow/go-limiter", ratioAtMost(1)),
			reported(cores+"/observe", "Observe", "ns/op", target{})))
	}
	var plain []goRow
	for _, input := range []string{"prose/1KB", "prose/100KB", "logs/1KB", "logs/100KB"} {
		plain = append(plain, reported("redact/"+input, "Redact/"+input, "MB/s", atLeast(10)))
	}
	return append(jobs,
		b.goJob(goBenchmark{pkg: "domain/escalation", pattern: "^BenchmarkMillionPrincipals$", benchtime: "1x", isSlow: true},
			reported("engine/memory", "MillionPrincipals", "B/principal", atMost(300))),
		b.goJob(goBenchmark{pkg: "domain/sigobserve", pattern: "^BenchmarkTimer$/detached"},
			reported("engine/idle-hook", "Timer/detached", "ns/op", atMost(5))),
		b.goJob(goBenchmark{pkg: "handlers", pattern: "^BenchmarkSignatureEvents$"},
			reported("intake/ok", "SignatureEvents/ok", "events/s", atLeast(200_000)),
			reported("intake/invalid", "SignatureEvents/invalid", "events/s", atLeast(200_000))),
		b.goJob(goBenchmark{pkg: "domain/redact", pattern: "^BenchmarkRedact$/prose|^BenchmarkRedact$/logs"}, plain...),
		b.goJob(goBenchmark{pkg: "domain/redact", pattern: "^BenchmarkRedactHostile$", benchtime: (b.duration / 15).String()},
			slowestHostile("1KB"), slowestHostile("100KB"), goRow{"redact/hostile/growth", steepestHostile}),
		b.goJob(goBenchmark{pkg: "internal/notify", pattern: "^BenchmarkUpdateTo100000Subscribers$", benchtime: "20x", isSlow: true},
			goRow{"mail/acknowledgement", acknowledgement}),
		b.goJob(goBenchmark{pkg: "internal/notify", pattern: "^BenchmarkMailFanOut$", benchtime: "1x", isSlow: true},
			reported("mail/rate", "MailFanOut", "mails/s", atLeast(500))))
}

func (b *bench) goJob(g goBenchmark, rows ...goRow) (j job) {
	for _, row := range rows {
		j.rows = append(j.rows, "go/"+row.name)
	}
	j.measure = func(ctx context.Context, _ []string) (map[string]figure, error) {
		all, err := b.runGo(ctx, g)
		figures := make(map[string]figure)
		for i := 0; i < len(rows) && err == nil; i++ {
			figures["go/"+rows[i].name], err = rows[i].read(all)
		}
		return figures, err
	}
	return j
}

func reported(row, benchmark, unit string, t target) goRow {
	return goRow{row, func(r results) (f figure, err error) {
		f = figure{unit: strings.TrimSuffix(unit, "/op"), target: t}
		if f.portal, err = r.samples(benchmark, unit); err == nil && unit == "ns/op" {
			f.note = number(median(r[benchmark]["allocs/op"])) + " allocations"
		}
		return f, err
	}}
}

func compared(row, benchmark, baseline string, t target) goRow {
	return goRow{row, func(r results) (figure, error) {
		f, err := reported(row, benchmark, "ns/op", t).read(r)
		if err == nil {
			f.baseline, err = r.samples(baseline, "ns/op")
		}
		return f, err
	}}
}

func acknowledgement(r results) (figure, error) {
	samples, err := r.samples("UpdateTo100000Subscribers", "ns/op")
	for i := range samples {
		samples[i] /= 1e6
	}
	return figure{unit: "ms", portal: samples, target: atMost(50), note: "an update to 100,000 subscribers"}, err
}

// hostileSpeeds returns the MB/s of each hostile input at one size.
func hostileSpeeds(r results, size string) (map[string][]float64, error) {
	speeds := make(map[string][]float64)
	for name, samples := range r {
		if input, ok := strings.CutSuffix(strings.TrimPrefix(name, "RedactHostile/"), "/"+size); ok {
			speeds[input] = samples["MB/s"]
		}
	}
	if len(speeds) == 0 {
		return nil, errors.New("no hostile input has " + size)
	}
	return speeds, nil
}

func slowestHostile(size string) goRow {
	const floor = 10
	return goRow{"redact/hostile/" + size, func(r results) (figure, error) {
		speeds, err := hostileSpeeds(r, size)
		var slowest string
		var below int
		for input, speed := range speeds {
			if slowest == "" || median(speed) < median(speeds[slowest]) {
				slowest = input
			}
			if median(speed) < floor {
				below++
			}
		}
		note := fmt.Sprintf("the slowest, %s; %d of %d miss", slowest, below, len(speeds))
		return figure{unit: "MB/s", portal: speeds[slowest], target: atLeast(floor), note: note}, err
	}}
}

func steepestHostile(r results) (figure, error) {
	long, err := hostileSpeeds(r, "100KB")
	worst := figure{unit: "times", target: atMost(12)}
	for input, speed := range long {
		short, err := r.samples("RedactHostile/"+input+"/10KB", "MB/s")
		if err != nil {
			return worst, err
		}
		growth := make([]float64, len(speed))
		for i := range growth {
			growth[i] = 10 * short[i] / speed[i]
		}
		if worst.portal == nil || median(growth) > median(worst.portal) {
			worst.portal, worst.note = growth, "for 100 KB against 10 KB; the steepest, "+input
		}
	}
	return worst, err
}
