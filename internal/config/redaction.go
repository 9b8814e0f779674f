package config

import (
	"regexp"
	"strings"

	"github.com/statusportal/portal/domain/redact"
)

// A domain covers the names under it anyway, so a leading "*." or "." adds nothing.
var domainPattern = regexp.MustCompile(`^(?:\*?\.)?([a-z0-9_-]+(?:\.[a-z0-9_-]+)*)\.?$`)

func readRedaction(v value) redact.Known {
	var known redact.Known
	for _, entry := range v.mapping().key("internalDomains").list() {
		domain := parsed(entry, "", "a domain name such as corp.acme.example", parseDomain)
		known.InternalDomains = append(known.InternalDomains, domain)
	}
	return known
}

func parseDomain(text string) (string, bool) {
	match := domainPattern.FindStringSubmatch(strings.ToLower(text))
	if match == nil {
		return "", false
	}
	return match[1], true
}
