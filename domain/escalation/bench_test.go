package escalation_test

import (
	"context"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/sethvargo/go-limiter/memorystore"
	"golang.org/x/time/rate"

	"github.com/statusportal/portal/domain/escalation"
)

// ample is a rate and a burst that no benchmark exhausts.
const ample = 1_000_000

func ampleEngine(b *testing.B) *escalation.Engine {
	b.Helper()
	c := enforcing()
	c.Rate, c.Burst = ample, ample
	return newEngine(b, c)
}

// overPrincipals times call over 10,000 principals that it has already met.
func overPrincipals(b *testing.B, call func(principal string) (allowed bool)) {
	b.Helper()
	ids := principals(10_000)
	for _, id := range ids {
		call(id)
	}
	b.ReportAllocs()
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for i := rand.IntN(len(ids)); pb.Next(); i++ {
			if i == len(ids) {
				i = 0
			}
			if !call(ids[i]) {
				b.Error("a call was refused")
				return
			}
		}
	})
}

func BenchmarkAllow(b *testing.B) {
	b.Run("engine", func(b *testing.B) {
		e := ampleEngine(b)
		overPrincipals(b, func(id string) bool { return e.Allow(id) == nil })
	})
	b.Run("x-time-rate", func(b *testing.B) {
		var mu sync.Mutex
		limiters := map[string]*rate.Limiter{}
		overPrincipals(b, func(id string) bool {
			mu.Lock()
			limiter := limiters[id]
			if limiter == nil {
				limiter = rate.NewLimiter(ample, ample)
				limiters[id] = limiter
			}
			mu.Unlock()
			return limiter.Allow()
		})
	})
	b.Run("go-limiter", func(b *testing.B) {
		store, err := memorystore.New(&memorystore.Config{Tokens: ample, Interval: time.Second})
		if err != nil {
			b.Fatal(err)
		}
		ctx := context.Background()
		defer store.Close(ctx)
		overPrincipals(b, func(id string) bool {
			_, _, _, allowed, err := store.Take(ctx, id)
			return allowed && err == nil
		})
	})
}

func BenchmarkObserve(b *testing.B) {
	e := ampleEngine(b)
	overPrincipals(b, func(id string) bool {
		e.Observe(verification(id, ok))
		return true
	})
}

func BenchmarkMeter(b *testing.B) {
	for name, delays := range map[string][]time.Duration{"in-order": {0}, "interleaved": {0, 30 * time.Second}} {
		b.Run(name, func(b *testing.B) {
			e, at := ampleEngine(b), time.Now().Add(-time.Hour)
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				if at = at.Add(2 * time.Microsecond); e.Meter("a", at.Add(-delays[i%len(delays)])) {
					b.Fatal("a call was refused")
				}
			}
		})
	}
}

// BenchmarkMillionPrincipals counts the engine's own copy of each id.
func BenchmarkMillionPrincipals(b *testing.B) {
	ids := principals(1_000_000)
	for b.Loop() {
		before := liveBytes()
		e := ampleEngine(b)
		for _, id := range ids {
			e.Observe(verification(id, ok))
		}
		b.ReportMetric((liveBytes()-before)/float64(e.Tracked()), "B/principal")
	}
	runtime.KeepAlive(ids)
}

func liveBytes() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
