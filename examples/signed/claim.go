package main

import (
	"net/http"
	"net/netip"

	"github.com/statusportal/portal/domain/sigobserve"
)

// A guard hears of operations, and says who may make more.
type guard interface {
	sigobserve.Observer
	sigobserve.Gate
}

// A claim is the guard of a request whose signature is not yet proved. Anyone
// can name a public key, so charging the key would let a forger get its owner
// blocked. A claim charges "this key, from this address" instead.
type claim struct {
	guard   guard
	address string
}

func (c claim) Allow(principal string) error { return c.guard.Allow(c.charged(principal)) }

func (c claim) Observe(e sigobserve.Event) {
	e.Principal = c.charged(e.Principal)
	c.guard.Observe(e)
}

func (c claim) charged(principal string) string {
	return sigobserve.Principal([]byte(c.address + " " + principal))
}

// callerAddress believes no header, as a forger would write the owner's address in it.
func callerAddress(r *http.Request) string {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // Peers with no IP address count as one.
	address := peer.Addr().Unmap()
	if address.Is6() {
		// One host has a whole /64 to choose from.
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}
