//go:build linux

package main

import (
	"context"
	"slices"
	"time"
)

// A job measures the rows that share a set-up.
type job struct {
	rows []string
	// measure is given the rows that were chosen, and may return others too.
	measure func(ctx context.Context, rows []string) (map[string]figure, error)
}

// single is the job of one row.
func single(row string, measure func(context.Context) (figure, error)) job {
	return job{[]string{row}, func(ctx context.Context, _ []string) (map[string]figure, error) {
		measured, err := measure(ctx)
		return map[string]figure{row: measured}, err
	}}
}

func (b *bench) chosenJobs() (chosen []job) {
	var all []job
	for _, s := range b.sizes {
		in := &installation{bench: b, size: s}
		// Those that write most come last, so that the others find the installation as it was seeded.
		all = slices.Concat(all, in.startJobs(), in.visitJobs(), in.consoleJobs(), in.commandJobs(), in.writeJobs(), in.readJobs(), in.socketJobs())
	}
	for _, j := range slices.Concat(all, b.goJobs()) {
		j.rows = slices.DeleteFunc(slices.Clone(j.rows), func(row string) bool { return !b.rows.MatchString(row) })
		if len(j.rows) > 0 {
			chosen = append(chosen, j)
		}
	}
	return chosen
}

// A trial takes one sample.
type trial func() (float64, error)

// alternate samples each side once a round. The order turns around each round,
// so that a host which speeds up or slows down favours neither.
func alternate(rounds int, portal, baseline trial) (ofPortal, ofBaseline []float64, err error) {
	trials, samples := [2]trial{portal, baseline}, [2][]float64{}
	for round := range rounds {
		for _, side := range [2]int{round % 2, 1 - round%2} {
			sample, err := trials[side]()
			if err != nil {
				return nil, nil, err
			}
			samples[side] = append(samples[side], sample)
		}
	}
	return samples[0], samples[1], nil
}

func repeat(rounds int, take trial) (samples []float64, err error) {
	samples = make([]float64, rounds)
	for i := range samples {
		if samples[i], err = take(); err != nil {
			return nil, err
		}
	}
	return samples, nil
}

// every works in the background, after half an interval and then once in each.
// Stop waits for it, and returns its first error.
func every(interval time.Duration, work func() error) (stop func() error) {
	stopped, failure := make(chan struct{}), make(chan error, 1)
	go func() {
		var err error
		defer func() { failure <- err }()
		time.Sleep(interval / 2)
		ticks := time.Tick(interval)
		for err = work(); err == nil; err = work() {
			select {
			case <-ticks:
			case <-stopped:
				return
			}
		}
	}()
	return func() error {
		close(stopped)
		return <-failure
	}
}

// timed makes a trial of how many milliseconds work takes.
func timed(work func() error) trial {
	return func() (float64, error) {
		began := time.Now()
		err := work()
		return milliseconds(time.Since(began)), err
	}
}
