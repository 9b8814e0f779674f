package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/statusportal/portal/domain/status"
)

var idPattern = regexp.MustCompile(`^[a-z0-9_-]{1,64}$`)

// IsID reports whether portal.yaml takes text as an id, and leaves it as it is.
func IsID(text string) bool { return idPattern.MatchString(text) }

// An idSet holds the line on which each id of one kind is defined.
type idSet map[string]int

// define reads a new id. One that is not ok is still returned, so that what
// refers to it is not reported as well.
func (s idSet) define(v value) (id string, ok bool) {
	text, ok := v.public().scalar("text")
	if !ok {
		return "", false
	}
	id = status.NormalizeID(text)
	if !IsID(id) {
		v.report("must be 1 to 64 of the characters a to z, 0 to 9, - and _, not %s", v.written())
		return id, false
	}
	if line, taken := s.claim(id, v); taken {
		v.report("%s is already used on line %d", v.written(), line)
		return id, false
	}
	return id, true
}

// claim gives name to v, unless the value on the returned line has taken it.
func (s idSet) claim(name string, v value) (line int, taken bool) {
	if line, taken = s[name]; !taken {
		s[name] = v.line
	}
	return line, taken
}

// labelFor turns an id such as "public-api" into "Public API".
func labelFor(id string) string {
	words := strings.FieldsFunc(id, func(char rune) bool { return char == '-' || char == '_' })
	if len(words) == 0 {
		return id
	}
	initialisms := []string{"api", "cdn", "db", "dns", "eu", "sms", "sso", "ui"}
	for i, word := range words {
		if slices.Contains(initialisms, word) {
			words[i] = strings.ToUpper(word)
		}
	}
	label := strings.Join(words, " ")
	return strings.ToUpper(label[:1]) + label[1:]
}
