package redact

import (
	"net/url"
	"strings"
	"unicode/utf8"
)

// minKnownLen is the length under which a known value turns up in prose by chance.
const minKnownLen = 6

// Known lists what one installation knows to be private, beyond what any
// text gives away by its shape.
type Known struct {
	// InternalDomains are hidden together with every name under them.
	InternalDomains []string
	// VariableNames are the environment variables that the configuration refers
	// to. Those under six characters without an underscore are ignored.
	VariableNames []string
	// Secrets are the secret values that the portal holds. Those under six
	// characters and stock passwords such as "postgres" are ignored: hiding
	// them would mangle prose, and the gaps would give them away.
	Secrets []string
	// Addresses are the operators' sign-in addresses.
	Addresses []string
}

// searchable returns a copy in the form that finders compare with, and
// without the entries that would mangle prose.
func (k Known) searchable() Known {
	var out Known
	for _, domain := range k.InternalDomains {
		out.InternalDomains = appendSearchable(out.InternalDomains, lowerASCII(strings.Trim(domain, "*. ")))
	}
	for _, name := range k.VariableNames {
		if len(name) >= minKnownLen || strings.Contains(name, "_") {
			out.VariableNames = appendSearchable(out.VariableNames, name)
		}
	}
	for _, address := range k.Addresses {
		out.Addresses = appendSearchable(out.Addresses, lowerASCII(strings.TrimSpace(address)))
	}
	for _, secret := range k.Secrets {
		secret = strings.TrimSpace(secret)
		plain := fold(stripMarkup(dropControls(decodeEntities(secret))))
		if utf8.RuneCountInString(plain) < minKnownLen || isStockPassword(lowerASCII(plain)) {
			continue
		}
		out.Secrets = appendSearchable(out.Secrets, plain)
		if escaped := url.QueryEscape(secret); escaped != plain {
			out.Secrets = append(out.Secrets, escaped)
		}
	}
	return out
}

// appendSearchable leaves out what is empty or part of a placeholder, which
// would be found again in its own replacement.
func appendSearchable(list []string, entry string) []string {
	placeholders := secretPlaceholder + " [redacted] " + hostPlaceholder
	if strings.Contains(placeholders, entry) {
		return list
	}
	return append(list, entry)
}

func isStockPassword(password string) bool {
	switch password {
	case "administrator", "changeme", "database", "default", "development", "example", "grafana", "localhost",
		"mariadb", "mongodb", "monitor", "monitoring", "password", "portal", "postgres", "postgresql",
		"production", "rabbitmq", "readonly", "secret", "server", "service", "staging", "status", "system",
		"testing", "webhook":
		return true
	}
	return isOrdinaryWord(password)
}

func (s *scan) findKnown() {
	for _, secret := range s.known.Secrets {
		var neighbours class
		if len(secret) < minTokenLen && isPlainWord(secret) {
			neighbours = letter // "orange" is no part of "oranges"
		}
		s.hideEach(s.text, secret, neighbours)
	}
	for _, name := range s.known.VariableNames {
		s.hideEach(s.text, name, wordChar)
	}
	hasAtSign := strings.Contains(s.text, "@") // Most texts have none, which spares a search for each operator.
	for _, address := range s.known.Addresses {
		if hasAtSign || !strings.Contains(address, "@") {
			s.hideEach(s.lower, address, alnum)
		}
	}
}

// hideEach hides value wherever no byte of the class neighbours touches it.
func (s *scan) hideEach(text, value string, neighbours class) {
	for start := range occurrences(text, value) {
		if end := start + len(value); !neighbours.at(text, start-1) && !neighbours.at(text, end) {
			s.mark(start, end, asSecret)
		}
	}
}
