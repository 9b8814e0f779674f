package headroom_test

import (
	"context"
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

// spendSecond allocates so many megabytes, and returns how many collections that second had.
func spendSecond(megabytes int) uint64 {
	before := metric("/gc/cycles/total:gc-cycles")
	garbage := make(chan []byte, 1)
	for range megabytes * 64 {
		garbage <- make([]byte, 16<<10)
		<-garbage
	}
	time.Sleep(time.Second)
	synctest.Wait()
	return metric("/gc/cycles/total:gc-cycles") - before
}

func TestARushGetsRoomAndGivesItBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go headroom.Run(ctx)
		synctest.Wait()
		forced := func() uint64 { return metric("/gc/cycles/forced:gc-cycles") }
		goal := func() uint64 { return metric("/gc/heap/goal:bytes") >> 20 }

		atStart := forced()
		if spendSecond(0); forced() != atStart+1 {
			t.Fatal("the start's garbage was not given back")
		}
		spendSecond(20)
		if collections := spendSecond(100); collections > 6 {
			t.Errorf("100 MB in a rush took %d collections", collections)
		}
		spendSecond(1)
		if spendSecond(1); goal() < 24 || forced() != atStart+1 {
			t.Errorf("after a short lull, the heap may reach %d MB", goal())
		}
		for range 10 {
			spendSecond(0)
		}
		if goal() > 8 || forced() != atStart+2 {
			t.Errorf("after the rush, the heap may reach %d MB, and was given back %d times", goal(), forced()-atStart-1)
		}
	})
}
