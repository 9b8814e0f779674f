//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	// idleRound is long enough for the default rounds to take in a turn of every probe.
	idleRound       = 4 * time.Second
	megabytesPerKiB = 1024 / 1e6
)

func (in *installation) startJobs() []job {
	return []job{
		single(in.row("start"), in.measureStart),
		{[]string{in.row("idle/memory"), in.row("idle/cpu")}, in.measureIdle},
	}
}

func (in *installation) measureStart(ctx context.Context) (figure, error) {
	samples, err := repeat(in.rounds, func() (float64, error) {
		p, err := in.launch(ctx, in.row("start"))
		if err != nil {
			return 0, err
		}
		defer p.stop()
		return milliseconds(p.startTime), nil
	})
	return figure{unit: "ms", portal: samples, target: atMost(200)}, err
}

// measureIdle takes the CPU over the whole time, as a median would hide work that comes now and then.
func (in *installation) measureIdle(ctx context.Context, _ []string) (map[string]figure, error) {
	p, err := in.serve(ctx, in.row("idle"))
	if err != nil {
		return nil, err
	}
	defer p.stop()
	time.Sleep(time.Second)

	var resident, anonymous []float64
	began := time.Now()
	cpu, err := cpuDuring(p.pid(), func() (err error) {
		resident, err = repeat(in.rounds, func() (float64, error) {
			time.Sleep(idleRound)
			all, allErr := kibibytes(p.pid(), "Rss")
			own, ownErr := kibibytes(p.pid(), "Anonymous")
			anonymous = append(anonymous, own*megabytesPerKiB)
			return all * megabytesPerKiB, errors.Join(allErr, ownErr)
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	split := fmt.Sprintf("resident: %s of its own (RssAnon), and %s of the binary's pages (RssFile)",
		number(median(anonymous)), number(median(resident)-median(anonymous)))
	elapsed := time.Since(began).Seconds()
	share, note := 100*cpu.Seconds()/elapsed, fmt.Sprintf("over %.0f s, with %d probes every 30 s", elapsed, in.probes)
	return map[string]figure{
		in.row("idle/memory"): {unit: "MB", portal: resident, target: atMost(35), note: split},
		in.row("idle/cpu"):    {unit: "%", portal: []float64{share}, target: atMost(1), note: note},
	}, nil
}
