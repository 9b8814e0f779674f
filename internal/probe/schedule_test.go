package probe_test

import (
	"context"
	"errors"
	"net"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/statusportal/portal/internal/probe"
)

// lookups returns dependencies that need no socket, and so run on the fake
// clock: each asks a resolver that cannot be dialled.
func lookups(count int, interval time.Duration) []probe.Spec {
	specs := make([]probe.Spec, count)
	for i := range specs {
		specs[i] = specFor("dns://shop.test.")
		specs[i].ID, specs[i].Interval, specs[i].Record = strconv.Itoa(i), interval, probe.RecordTXT
	}
	return specs
}

// hangingResolver holds every lookup until its time is up. Under a timeout
// below a second, that is the probe's own deadline.
func hangingResolver() *net.Resolver {
	return &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
		<-ctx.Done()
		return nil, errors.New("no answer")
	}}
}

// readResolverSettings has package net make its one channel outside any bubble.
func readResolverSettings(t *testing.T) {
	t.Helper()
	probeOnce(t, lookups(1, time.Hour)[0])
}

func TestProbesStartPromptlyAndSpreadOverTheInterval(t *testing.T) {
	readResolverSettings(t)
	synctest.Test(t, func(t *testing.T) {
		const count, interval = 100, 10 * time.Second
		specs, start := lookups(count, interval), time.Now()
		r := newRig(probe.Options{}, specs...)
		r.start(t)
		time.Sleep(23 * time.Second)
		r.Configure(specs, nil)
		time.Sleep(20 * time.Second)

		firstByTenth, laterBySecond := map[time.Duration]int{}, map[time.Duration]int{}
		for _, diagnostic := range r.Diagnostics() {
			samples := diagnostic.Recent
			firstByTenth[samples[0].At.Sub(start)/(time.Second/10)]++
			laterBySecond[samples[1].At.Sub(start)%interval/time.Second]++
			if gap := samples[1].At.Sub(samples[0].At); gap < interval/2 || gap > interval*3/2 {
				t.Errorf("the second probe came %v after the first", gap)
			}
			for i := 2; i < len(samples); i++ {
				if gap := samples[i].At.Sub(samples[i-1].At); gap != interval {
					t.Errorf("probe %d came after %v", i, gap)
				}
			}
		}
		for slot := range time.Duration(10) {
			if first, later := firstByTenth[slot], laterBySecond[slot]; min(first, later) < 8 || max(first, later) > 12 {
				t.Errorf("slot %d has %d first probes and %d later ones, want about 10 of each", slot, first, later)
			}
		}
	})
}

func TestConcurrentRefreshesShareOneRun(t *testing.T) {
	readResolverSettings(t)
	synctest.Test(t, func(t *testing.T) {
		specs, start := lookups(3, time.Hour), time.Now()
		for i := range specs {
			specs[i].Timeout = shortTimeout
		}
		r := newRig(probe.Options{Resolver: hangingResolver()}, specs...)
		impatient, cancel := context.WithTimeout(t.Context(), shortTimeout/3)
		defer cancel()
		if err := r.Refresh(impatient); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("giving up gives %v", err)
		}
		var callers sync.WaitGroup
		for range 20 {
			callers.Go(func() {
				if err := r.Refresh(t.Context()); err != nil || time.Since(start) != shortTimeout {
					t.Errorf("a refresh gave %v after %v", err, time.Since(start))
				}
			})
		}
		callers.Wait()
		for _, diagnostic := range r.Diagnostics() {
			if len(diagnostic.Recent) != 1 {
				t.Errorf("%s was probed %d times", diagnostic.ID, len(diagnostic.Recent))
			}
		}
	})
}
