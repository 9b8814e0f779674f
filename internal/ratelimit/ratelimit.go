// Package ratelimit bounds what one client address may ask of the portal.
package ratelimit

import (
	"net/netip"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"
)

// trackedClients bounds a table. When it is full, the client that has been
// quiet the longest is forgotten, and comes back to a full bucket.
const trackedClients = 50_000

// Client returns what counts as one client: an IPv4 address, or the /64 of an
// IPv6 one, since whoever has one of those has them all.
func Client(address netip.Addr) netip.Addr {
	if address = address.Unmap(); address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().Addr()
	}
	return address
}

// Requests is a token bucket for each client. It is safe for concurrent use.
type Requests struct {
	rate  rate.Limit
	burst int

	mu      sync.Mutex
	buckets *simplelru.LRU[netip.Addr, *rate.Limiter]
}

// NewRequests allows each client burst requests at once, and perSecond sustained.
func NewRequests(perSecond float64, burst int) *Requests {
	// NewLRU fails only on a size below one.
	buckets, _ := simplelru.NewLRU[netip.Addr, *rate.Limiter](trackedClients, nil)
	return &Requests{rate: rate.Limit(perSecond), burst: burst, buckets: buckets}
}

// Allow spends one of the client's requests, or says how long until it has one.
func (r *Requests) Allow(address netip.Addr, now time.Time) (wait time.Duration, allowed bool) {
	bucket := r.bucket(Client(address))
	if bucket.AllowN(now, 1) {
		return 0, true
	}
	return time.Duration((1 - bucket.TokensAt(now)) / float64(r.rate) * float64(time.Second)), false
}

func (r *Requests) bucket(client netip.Addr) *rate.Limiter {
	r.mu.Lock()
	defer r.mu.Unlock()
	bucket, ok := r.buckets.Get(client)
	if !ok {
		bucket = rate.NewLimiter(r.rate, r.burst)
		r.buckets.Add(client, bucket)
	}
	return bucket
}

// Sockets counts each client's open sockets, and so is as bounded as they are.
// The zero Sockets is ready, and is safe for concurrent use.
type Sockets struct {
	mu   sync.Mutex
	open map[netip.Addr]int
}

// Acquire counts one more socket, unless the client already has limit of them.
// The caller calls release once, when the socket is gone.
func (s *Sockets) Acquire(address netip.Addr, limit int) (release func(), ok bool) {
	client := Client(address)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open[client] >= limit {
		return nil, false
	}
	if s.open == nil {
		s.open = make(map[netip.Addr]int)
	}
	s.open[client]++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.open[client]--; s.open[client] == 0 {
			delete(s.open, client)
		}
	}, true
}
