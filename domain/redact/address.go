package redact

import (
	"net/netip"
	"strings"
)

func isInternalAddress(s string) bool {
	addr, err := netip.ParseAddr(s)
	if err != nil {
		return false
	}
	addr = addr.Unmap()
	carrierGrade := netip.PrefixFrom(netip.AddrFrom4([4]byte{100, 64}), 10)
	return addr.IsPrivate() || addr.IsLoopback() || addr.IsLinkLocalUnicast() || carrierGrade.Contains(addr)
}

func (s *scan) findIPv4() {
	const minLen, maxRangeGap = len("10.0.0.1"), len(" and ")
	versionEnd := -maxRangeGap - 1
	for start, end := range (digit | dot).longRuns(s.text, minLen) {
		// An ellipsis may join addresses, and a full stop end them.
		for piece := range strings.SplitSeq(s.text[start:end], "..") {
			from, to := start+dot.skip(piece, 0), start+dot.skipBack(piece, len(piece))
			start += len(piece) + len("..")
			if to-from < minLen || !isInternalAddress(trimDottedPort(s.text[from:to])) {
				continue
			}
			hasPort := portEnd(s.text, to, ":") > to
			if !hasPort && (s.isVersion(from) || from-versionEnd <= maxRangeGap && strings.HasPrefix(s.text[from:], "10.")) {
				versionEnd = to // the next may be one too: "version 10.2.3.4 to 10.2.3.5"
				continue
			}
			s.hideHost(from, to)
		}
	}
}

// trimDottedPort removes the port from the "10.0.0.1.5432" of tcpdump and netstat.
func trimDottedPort(s string) string {
	if last := strings.LastIndexByte(s, '.'); strings.Count(s, ".") == 4 && len(s)-last > len(".8") {
		return s[:last]
	}
	return s
}

// isVersion reports whether the words before an internal IPv4 address make a
// version number of it.
func (s *scan) isVersion(start int) bool {
	if !hasAnyPrefix(s.text[start:], "10.", "127.") {
		return false
	}
	switch s.wordBefore(start, slash) {
	case "v", "chrome", "edg", "opr":
		return true
	}
	switch s.wordBefore(start, blank|colon|equals|quote) {
	case "build", "firmware", "ios", "macos", "release", "sdk", "ver", "versie", "version", "versione", "versions", "versión",
		"versão", "wersja", "версия", "версии":
		return true
	}
	return hasAnySuffix(strings.TrimSuffix(s.text[:start], " "), "版本", "バージョン", "버전")
}

func (s *scan) findIPv6() {
	resume := 0
	for at := range occurrences(s.text, ":") {
		if at < resume {
			continue
		}
		start, end := at, at
		for isHexDigit(byteAt(s.text, start-1)) {
			start--
		}
		for isHexDigit(byteAt(s.text, end)) || (colon|dot).at(s.text, end) {
			end++
		}
		resume = end
		if !colon.at(s.text, at+1) && (start == at || wordChar.at(s.text, start-1)) {
			start = at + 1 // the colon ends a label: "node:fd00::1"
		} else if wordChar.at(s.text, start-1) {
			continue // a scoped name: "std::bad_alloc"
		}
		s.hideIPv6(start, end)
	}
}

// hideIPv6 hides the candidate from start to end if it is an internal address.
func (s *scan) hideIPv6(start, end int) {
	if !hasAnyPrefix(s.lower[start:end], "fc", "fd", "fe", "::", "0:", "0000:") {
		return
	}
	if wordChar.at(s.text, end) && !(colon|dot).at(s.text, end-1) {
		return // the start of a longer word
	}
	end = dot.skipBack(s.text, end)
	if colon.at(s.text, end-1) && !colon.at(s.text, end-2) {
		end--
	}
	const maxLen = len("0000:0000:0000:0000:0000:ffff:255.255.255.255:65535")
	if end-start < len("::1") || end-start > maxLen {
		return
	}
	// Node.js appends the port without brackets: "::1:5432".
	if candidate := s.text[start:end]; !isInternalAddress(candidate) &&
		!isInternalAddress(strings.TrimSuffix(candidate[:digit.skipBack(candidate, len(candidate))], ":")) {
		return
	}
	if byteAt(s.text, end) == '%' && alnum.at(s.text, end+1) {
		end = wordChar.skip(s.text, end+1)
	}
	if byteAt(s.text, start-1) == '[' && byteAt(s.text, end) == ']' {
		start, end = start-1, end+1
	}
	s.hideHost(start, end)
}
