package handlers

import (
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/ratelimit"
)

// clients tells clients apart, and knows what each has used.
type clients struct {
	proxies     []netip.Prefix
	behindProxy echo.IPExtractor
	requests    *ratelimit.Requests
	bodies      ratelimit.Bodies

	// unlistedProxy is the last peer that sent X-Forwarded-For without being trusted.
	unlistedProxy atomic.Pointer[netip.Addr]
	warnings      rate.Sometimes
	logger        *slog.Logger
}

func newClients(cfg *config.Config, logger *slog.Logger) *clients {
	trust := []echo.TrustOption{echo.TrustLoopback(false), echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, proxy := range cfg.TrustedProxies {
		mask := net.CIDRMask(proxy.Bits(), proxy.Addr().BitLen())
		trust = append(trust, echo.TrustIPRange(&net.IPNet{IP: proxy.Addr().AsSlice(), Mask: mask}))
	}
	return &clients{
		proxies:     cfg.TrustedProxies,
		behindProxy: echo.ExtractIPFromXFFHeader(trust...),
		requests:    ratelimit.NewRequests(cfg.RateLimit.Rate, cfg.RateLimit.Burst),
		bodies:      ratelimit.NewBodies(),
		warnings:    rate.Sometimes{Interval: 10 * time.Minute},
		logger:      logger,
	}
}

// address returns the client's: the peer's own, unless that is a trusted proxy.
func (c *clients) address(request *http.Request) netip.Addr {
	// The server sets RemoteAddr, always in this form.
	remote, _ := netip.ParseAddrPort(request.RemoteAddr)
	peer := remote.Addr().Unmap().WithZone("")
	if len(request.Header["X-Forwarded-For"]) == 0 {
		return peer
	}
	if !slices.ContainsFunc(c.proxies, func(proxy netip.Prefix) bool { return proxy.Contains(peer) }) {
		c.noteUnlistedProxy(peer)
		return peer
	}
	if client, err := netip.ParseAddr(c.behindProxy(request)); err == nil {
		return client
	}
	return peer
}

func (c *clients) noteUnlistedProxy(peer netip.Addr) {
	c.unlistedProxy.Store(&peer)
	c.warnings.Do(func() {
		c.logger.Warn("a peer sends X-Forwarded-For but is not in trustedProxies, so its visitors share one rate limit", "peer", peer)
	})
}
