package ratelimit

import (
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestClient(t *testing.T) {
	for address, want := range map[string]string{
		"203.0.113.7":             "203.0.113.7",
		"::ffff:203.0.113.7":      "203.0.113.7",
		"2001:db8:0:1:a:b:c:d":    "2001:db8:0:1::",
		"2001:db8:0:2::1%uplink0": "2001:db8:0:2::",
	} {
		if got := Client(netip.MustParseAddr(address)); got.String() != want {
			t.Errorf("Client(%s) = %s, want %s", address, got, want)
		}
	}
}

func TestRequestsRefillAtTheirRate(t *testing.T) {
	requests, start := NewRequests(0.5, 2), time.Now()
	for _, step := range []struct {
		name, address string
		at, wait      time.Duration
	}{
		{"first", "2001:db8::1", 0, 0},
		{"second", "2001:db8::1", 0, 0},
		{"past the burst", "2001:db8::1", 0, 2 * time.Second},
		{"the same network", "2001:db8::2", 0, 2 * time.Second},
		{"another network", "2001:db8:0:1::1", 0, 0},
		{"refusals cost nothing", "2001:db8::1", 1500 * time.Millisecond, 500 * time.Millisecond},
		{"after the wait", "2001:db8::1", 2 * time.Second, 0},
		{"after a rest", "2001:db8::1", time.Hour, 0},
		{"its second", "2001:db8::1", time.Hour, 0},
		{"a rest saves only the burst", "2001:db8::1", time.Hour, 2 * time.Second},
	} {
		wait, allowed := requests.Allow(netip.MustParseAddr(step.address), start.Add(step.at))
		if wait != step.wait || allowed != (step.wait == 0) {
			t.Errorf("%s: Allow() = %v, %t, want a wait of %v", step.name, wait, allowed, step.wait)
		}
	}
}

func TestAFullTableForgetsTheQuietestClient(t *testing.T) {
	requests, now := NewRequests(1, 1), time.Now()
	quiet, busy := netip.MustParseAddr("203.0.113.7"), netip.MustParseAddr("203.0.113.8")
	requests.Allow(busy, now)
	requests.Allow(quiet, now)
	other := netip.MustParseAddr("198.18.0.0")
	for range trackedClients {
		other = other.Next()
		requests.Allow(other, now)
		if _, allowed := requests.Allow(busy, now); allowed {
			t.Fatal("the busy client was forgotten")
		}
	}
	if _, allowed := requests.Allow(quiet, now); !allowed || requests.buckets.Len() != trackedClients {
		t.Errorf("the quiet client is allowed: %t, with %d tracked", allowed, requests.buckets.Len())
	}
}

func TestSocketsAreCountedUntilReleased(t *testing.T) {
	var sockets Sockets
	acquire := func(address string, want bool) func() {
		t.Helper()
		release, ok := sockets.Acquire(netip.MustParseAddr(address), 2)
		if ok != want {
			t.Fatalf("Acquire(%s) = %t, want %t", address, ok, want)
		}
		return release
	}
	first, second := acquire("2001:db8::1", true), acquire("2001:db8::2", true)
	acquire("2001:db8::3", false)
	acquire("203.0.113.7", true)()
	first()
	acquire("2001:db8::3", true)()
	second()
	if len(sockets.open) != 0 {
		t.Errorf("with no socket open, the table has %v", sockets.open)
	}
}

func TestLimitsHoldUnderConcurrency(t *testing.T) {
	const limit = 10
	client, now := netip.MustParseAddr("203.0.113.7"), time.Now()
	requests, sockets := NewRequests(1, limit), new(Sockets)
	var allowed, acquired atomic.Int32
	var calls sync.WaitGroup
	for range 10 * limit {
		calls.Go(func() {
			if _, ok := requests.Allow(client, now); ok {
				allowed.Add(1)
			}
			if _, ok := sockets.Acquire(client, limit); ok {
				acquired.Add(1)
			}
		})
	}
	calls.Wait()
	if allowed.Load() != limit || acquired.Load() != limit {
		t.Errorf("%d requests and %d sockets, want %d of each", allowed.Load(), acquired.Load(), limit)
	}
}
