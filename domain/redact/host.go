package redact

import "strings"

// findHostNames hides internal names, and the chat webhooks that a name gives away.
func (s *scan) findHostNames() {
	resume := 0
	for start, end := range nameChar.runs(s.lower) {
		if end-start < len("a.lan") || start < resume {
			continue
		}
		if isWrittenBreak(s.text, start-1) {
			start++
		}
		if slash.at(s.text, end) && isWebhook(s.lower[start:end], s.lower[end:]) {
			resume = s.hideWebhook(start)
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
	start, end = (^alnum).skip(s.text[:end], start), (^alnum).skipBack(s.text, end)
	if start >= end {
		return
	}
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
	s.mark(start, portEnd(s.text, start+len(name)), hideHost)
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
