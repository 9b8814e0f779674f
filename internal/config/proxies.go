package config

import "net/netip"

func readTrustedProxies(v value) []netip.Prefix {
	const wanted = "an IP address or a range such as 192.0.2.0/24"
	var proxies []netip.Prefix
	for _, entry := range v.list() {
		text, ok := entry.scalar(wanted)
		if !ok {
			continue
		}
		switch proxy, ok := parseRange(text); {
		case !ok:
			entry.report("must be %s, not %s", wanted, entry.written())
		case proxy != proxy.Masked():
			// It could mean the one address or the whole range, and a guess could trust strangers.
			entry.report("%s is not the start of its range; give the range's first address, or one address without a /",
				entry.written())
		default:
			proxies = append(proxies, proxy)
		}
	}
	return proxies
}

func parseRange(text string) (netip.Prefix, bool) {
	if address, err := netip.ParseAddr(text); err == nil {
		unmapped := address.Unmap()
		return netip.PrefixFrom(unmapped, unmapped.BitLen()), address.Zone() == ""
	}
	prefix, err := netip.ParsePrefix(text)
	// Peers are compared as IPv4 where they can be, so a mapped range would match none.
	return prefix, err == nil && !prefix.Addr().Is4In6()
}
