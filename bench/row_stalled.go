//go:build linux

package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"
)

// measureStalled times changes once the stalled readers' buffers are full, and also the changes that fill them.
func (in *installation) measureStalled(ctx context.Context, _ []string) (map[string]figure, error) {
	p, err := in.serve(ctx, in.row("sockets/stalled"))
	if err != nil {
		return nil, err
	}
	defer p.stop()
	c, err := gather(ctx, p.address, plainHandshake, in.sockets)
	if err != nil {
		return nil, err
	}
	defer c.close()

	usualChange := func() (float64, error) {
		return new(contender).firstToLast(ctx, c, func() error { return p.change(ctx) })
	}
	// A long reason fills the buffers in fewer changes.
	longChange := rested(func() (float64, error) {
		reason := time.Now().Format(time.StampMicro) + strings.Repeat(" We are on it.", 700)
		w, err := c.hear(ctx, func() error { return p.pause(ctx, reason) })
		return milliseconds(w.last.Sub(w.first)), err
	})

	full := figure{unit: "ms", target: ratioAtMost(1.1), note: fmt.Sprintf("first to last with %d more whose buffers are full, and without", stalledReaders)}
	filling := figure{unit: "ms", target: ratioAtMost(1.1), note: "the same for the long changes that fill the buffers; means"}
	with := func() (float64, error) {
		var changes []float64
		readers, err := stall(ctx, p.address, func() error {
			took, err := longChange()
			changes = append(changes, took)
			return err
		})
		if err != nil {
			return 0, err
		}
		took, err := usualChange()
		_, dropped := readers.queued()
		readers.close()
		if err := cmp.Or(err, dropped); err != nil {
			return 0, err
		}
		alone, err := repeat(len(changes), longChange)
		filling.portal, filling.baseline = append(filling.portal, mean(changes)), append(filling.baseline, mean(alone))
		return took, err
	}
	full.portal, full.baseline, err = alternate(in.fewRounds(), with, usualChange)
	return map[string]figure{in.row("sockets/stalled"): full, in.row("sockets/stalling"): filling}, err
}

func mean(samples []float64) (average float64) {
	for _, sample := range samples {
		average += sample / float64(len(samples))
	}
	return average
}
