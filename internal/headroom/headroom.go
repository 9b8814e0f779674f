// Package headroom lets the heap grow while the portal is busy, and gives the
// memory back once it is quiet.
//
// Go collects whenever the heap has doubled. The portal's is a few megabytes,
// so a crowd would cause dozens of collections a second, which take a tenth of the core.
package headroom

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// room is how much a busy portal may allocate between two collections, at least.
	room = 24 << 20
	// rushBytes allocated in one interval make a rush, which ends after calmIntervals with less.
	rushBytes     = 8 << 20
	interval      = time.Second
	calmIntervals = 3
	// usualPercent is Go's default for GOGC.
	usualPercent = 100
	// smallestHeap is what the collector takes any smaller heap for.
	smallestHeap = 4 << 20
)

// Run steers the whole process's garbage collector until ctx ends.
func Run(ctx context.Context) {
	defer debug.SetGCPercent(usualPercent)
	ticker := time.NewTicker(interval)
	defer ticker.Stop()

	// The start leaves garbage behind as a rush does, and is over at once.
	for last, untilCalm := measure(), 1; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		now := measure()
		// The end of a rush costs a collection, so what is little for a large heap is none.
		if now.allocated-last.allocated >= max(rushBytes, now.marked/2) {
			untilCalm = calmIntervals
			debug.SetGCPercent(max(usualPercent, int(100*room/float64(max(now.marked, smallestHeap)))))
		} else if untilCalm--; untilCalm == 0 {
			debug.SetGCPercent(usualPercent)
			debug.FreeOSMemory()
		}
		last = now
	}
}

type heap struct {
	// allocated counts the bytes since the start.
	allocated uint64
	// marked is the live bytes and the roots at the last collection, of which GOGC is a percentage.
	marked uint64
}

func measure() heap {
	samples := []metrics.Sample{
		{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}, {Name: "/gc/scan/globals:bytes"},
	}
	metrics.Read(samples)
	now := heap{allocated: samples[0].Value.Uint64()}
	for _, part := range samples[1:] {
		now.marked += part.Value.Uint64()
	}
	return now
}
