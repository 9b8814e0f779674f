package probe

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/statusportal/portal/domain/redact"
)

var (
	// A secretName always holds a secret. A keyName does unless its value is a
	// word, as in sort_key=payments.
	secretName = regexp.MustCompile(`(?i)pass|pwd|secret|token`)
	keyName    = regexp.MustCompile(`(?i)key|auth|sig|cred|cookie|session.?id`)

	word      = regexp.MustCompile(`^(?:[A-Za-z][a-z]{0,15}|[0-9]{1,5})$`)
	plainPath = regexp.MustCompile(`^(?:/[a-z._-]{0,15}[0-9]?)*$`)
	longRun   = regexp.MustCompile(`[A-Za-z0-9]{16,}|[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}`)
)

// Secrets returns the credentials in the target and the headers.
func (s Spec) Secrets() []string {
	var secrets []string
	if location, err := url.Parse(s.Target); err == nil {
		secrets = urlSecrets(location)
	}
	for name, value := range s.Request.Headers {
		if !isSecret(name, value) {
			continue
		}
		secrets = append(secrets, value)
		// "Bearer X" and "session=X; theme=dark" are quoted without their wrapping, too.
		for _, part := range strings.FieldsFunc(value, func(char rune) bool { return strings.ContainsRune(" ;=", char) }) {
			if !word.MatchString(part) {
				secrets = append(secrets, part)
			}
		}
	}
	slices.Sort(secrets)
	return slices.DeleteFunc(slices.Compact(secrets), func(secret string) bool { return secret == "" })
}

// IsHarmless reports whether a variable holds an ordinary word or a plain web
// address. Hiding those would garble honest text, and the redactor knows an
// internal host by itself.
func IsHarmless(name, value string) bool {
	if secretName.MatchString(name) || keyName.MatchString(name) {
		return false
	}
	if KindOf(value) != HTTP {
		return word.MatchString(value)
	}
	location, err := url.Parse(value)
	return err == nil && location.User == nil && location.Port()+location.RawQuery+location.Fragment == "" &&
		strings.Contains(location.Host, ".") && !looksGenerated(location.Host) && plainPath.MatchString(location.Path)
}

func urlSecrets(location *url.URL) []string {
	password, _ := location.User.Password()
	_, encoded, _ := strings.Cut(location.User.String(), ":")
	secrets := []string{password, encoded}
	for _, part := range append(strings.Split(location.Path, "/"), location.User.Username()) {
		if looksGenerated(part) {
			secrets = append(secrets, part)
		}
	}
	for option := range strings.SplitSeq(location.RawQuery, "&") {
		if name, value, _ := strings.Cut(option, "="); isSecret(name, value) {
			decoded, _ := url.QueryUnescape(value) // Empty if it cannot be decoded.
			secrets = append(secrets, value, decoded)
		}
	}
	return secrets
}

func isSecret(name, value string) bool {
	return secretName.MatchString(name) || keyName.MatchString(name) && !word.MatchString(value) || looksGenerated(value)
}

// looksGenerated reports whether text holds a UUID, or a long run that is no word.
func looksGenerated(text string) bool {
	return slices.ContainsFunc(longRun.FindAllString(text, -1), func(run string) bool {
		return strings.ContainsAny(run, "0123456789") || run[1:] != strings.ToLower(run[1:])
	})
}

// sanitize keeps the scheme, host and port of a valid target, and its path redacted.
func sanitize(location *url.URL, redactor *redact.Redactor) string {
	if location == nil {
		return string(Heartbeat)
	}
	path := redactor.Redact(location.Path).String()
	if path != "" && !strings.HasPrefix(path, "/") {
		path = "/" + path
	}
	return location.Scheme + "://" + location.Host + path
}
