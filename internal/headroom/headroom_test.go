package headroom_test

import (
	"context"
	"runtime"
	"runtime/metrics"
	"testing"
	"testing/synctest"
	"time"

	"github.com/statusportal/portal/internal/headroom"
)

func metric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// spendSecond allocates so many megabytes, and reports whether memory was given back in that second.
func spendSecond(megabytes int) bool {
	garbage := make(chan []byte, 1)
	for range megabytes * 64 {
		garbage <- make([]byte, 16<<10)
		<-garbage
	}
	// What is allocated during a collection counts as live until the next.
	runtime.GC()
	const forced = "/gc/cycles/forced:gc-cycles"
	before := metric(forced)
	time.Sleep(time.Second)
	synctest.Wait()
	return metric(forced) > before
}

func TestARushGetsRoomAndGivesItBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go headroom.Run(ctx)
		synctest.Wait()

		for second, step := range []struct {
			megabytes            int
			hasRoom, isGivenBack bool
		}{
			{0, false, true}, // The start's garbage.
			{1, false, false},
			{20, true, false},
			{1, true, false},
			{20, true, false},
			{1, true, false},
			{1, true, false},
			{1, false, true},
			{1, false, false},
		} {
			isGivenBack, goal := spendSecond(step.megabytes), metric("/gc/heap/goal:bytes")>>20
			if (goal >= 20) != step.hasRoom || isGivenBack != step.isGivenBack {
				t.Errorf("after second %d, the heap may reach %d MB, and given back is %t; want %+v", second, goal, isGivenBack, step)
			}
		}
	})
}
