package redact

import "strings"

const maxPortLen = len("65535")

// findHostNames hides internal names, and the chat webhooks that a name gives away.
func (s *scan) findHostNames() {
	resume := 0
	for start, end := range nameChar.longRuns(s.lower, len("a.lan")) {
		if start < resume {
			continue
		}
		if isWrittenSpace(s.text, start-1) {
			start++
		}
		if slash.at(s.text, end) && isWebhook(s.lower[start:end], s.lower[end:]) {
			resume = s.hideWebhook(start)
			continue
		}
		if run := s.lower[start:end]; !classesIn(run).has(dot) && !hasAnyPrefix(run[(underscore|hyphen).skip(run, 0):], "localhost", "ip-") {
			continue
		}
		// An ellipsis is no part of a name.
		for start < end {
			name, _, _ := strings.Cut(s.lower[start:end], "..")
			s.inspectHostName(start, start+len(name))
			start = dot.skip(s.text, start+len(name))
		}
	}
}

func (s *scan) inspectHostName(start, end int) {
	if strings.HasPrefix(s.lower[start:end], ".env.") { // a file: .env.local
		return
	}
	if start = (^alnum).skip(s.text[:end], start); start == end {
		return
	}
	end = (^alnum).skipBack(s.text, end)
	name := s.lower[start:end]
	if !s.isInternalName(name) {
		// A word may hang on to the name: "localhost-only", "db.internal.Retrying".
		lastLabel := strings.LastIndexByte(name, '.') + 1
		size := strings.IndexByte(name[lastLabel:], '-')
		switch {
		case size > 0:
			name = name[:lastLabel+size]
		case lastLabel > 0 && isCapitalised(s.text[start+lastLabel:end]) && readsAsProse(name[lastLabel:]):
			name = name[:lastLabel-1]
		default:
			return
		}
		if !s.isInternalName(name) {
			return
		}
	}
	s.hideHost(start, start+len(name))
}

func (s *scan) isInternalName(name string) bool {
	if parent := strings.LastIndexByte(name, '.'); parent > 0 {
		switch name[parent+1:] {
		case "internal", "lan", "local", "localdomain", "localhost", "svc":
			return true
		}
	}
	for _, domain := range s.known.InternalDomains {
		// A domain of one label is also a word, so only names under it count.
		if sub, ok := strings.CutSuffix(name, domain); ok && (strings.HasSuffix(sub, ".") || sub == "" && strings.Contains(domain, ".")) {
			return true
		}
	}
	if address, ok := strings.CutPrefix(name, "ip-"); ok { // as EC2 names its machines
		return isInternalAddress(strings.ReplaceAll(address, "-", "."))
	}
	return name == "localhost" || strings.HasSuffix(name, ".home.arpa")
}

var spelledPorts = []string{", port ", " port ", ", port="}

// hideHost hides a host with its port, which may also be spelled out, as psql
// and ssh do: `"10.0.0.1", port 5432`.
func (s *scan) hideHost(start, end int) {
	enclosure := 0
	if oneOf(s.text, start-1, `"'(`) && oneOf(s.text, end, `"')`) {
		enclosure = 1
	}
	for _, separator := range spelledPorts {
		if to := portEnd(s.text, end+enclosure, separator); to > end+enclosure {
			s.mark(start-enclosure, to, asHost)
			return
		}
	}
	s.mark(start, portEnd(s.text, end, ":"), asHost)
}

// portEnd returns the end of the separator and port at i, or i if there is none.
func portEnd(text string, i int, separator string) int {
	if port := i + len(separator); digit.at(text, port) && text[i:port] == separator {
		if size := digit.skip(ahead(text, port, maxPortLen+1), 0); size <= maxPortLen {
			return port + size
		}
	}
	return i
}
