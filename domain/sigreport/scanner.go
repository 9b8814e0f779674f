package sigreport

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/statusportal/portal/domain/fault"
)

// A scanner reads the little of JSON that a report needs, as encoding/json alone would
// take most of the 5 µs that the portal has for an event. The strings that it returns
// are parts of its text, so they cost no allocation.
type scanner struct {
	text string
	at   int
}

func (s *scanner) malformed() error {
	return fault.New(fault.Malformed, "The JSON is malformed at byte %d.", s.at)
}

// peek skips white space and returns the next byte, or zero at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

// take reads a token if it comes next, and reports whether it did.
func (s *scanner) take(token string) bool {
	if s.peek() != token[0] || len(token) > 1 && !strings.HasPrefix(s.text[s.at:], token) {
		return false
	}
	s.at += len(token)
	return true
}

// end checks that nothing follows.
func (s *scanner) end() error {
	if s.peek(); s.at < len(s.text) {
		return fault.New(fault.Malformed, "The JSON object ends before byte %d, and nothing may follow it.", s.at)
	}
	return nil
}

// list calls item for each member of an object or array that has been opened.
func (s *scanner) list(closing string, item func() error) error {
	if s.take(closing) {
		return nil
	}
	for {
		if err := item(); err != nil {
			return err
		}
		if s.take(closing) {
			return nil
		}
		if !s.take(",") {
			return s.malformed()
		}
	}
}

// members calls member with each key of an object that has been opened, for it to read
// the value. It refuses a repeated key, so member must refuse one that it does not know.
func (s *scanner) members(member func(key string) error) error {
	seen := make([]string, 0, 16)
	return s.list("}", func() error {
		key, ok := s.string()
		if !ok || !s.take(":") || s.peek() == 0 {
			return s.malformed()
		}
		if slices.Contains(seen, key) {
			return fault.Field(key, "must be given only once")
		}
		seen = append(seen, key)
		return member(key)
	})
}

// string reads a string, if a well-formed one comes next.
func (s *scanner) string() (value string, ok bool) {
	if s.peek() != '"' {
		return "", false
	}
	text, plain := s.text[s.at:], true
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"' && plain:
			s.at += i + 1
			return text[1:i], true
		case c == '"':
			s.at += i + 1
			return unquote(text[:i+1])
		case c == '\\':
			plain = false
			i++
		case c < ' ' || c >= utf8.RuneSelf:
			plain = false
		}
	}
	s.at = len(s.text)
	return "", false
}

func unquote(quoted string) (value string, ok bool) {
	err := json.Unmarshal([]byte(quoted), &value)
	return value, err == nil
}

// number returns the text of a number, or is empty if no well-formed one comes next.
func (s *scanner) number() string {
	s.peek()
	start := s.at
	s.skip("-")
	ok := s.skip("0") || s.digits()
	if s.skip(".") {
		ok = s.digits() && ok
	}
	if s.skip("eE") {
		s.skip("+-")
		ok = s.digits() && ok
	}
	if !ok {
		return ""
	}
	return s.text[start:s.at]
}

// skip passes the next byte if it is one of set.
func (s *scanner) skip(set string) bool {
	if s.at == len(s.text) || strings.IndexByte(set, s.text[s.at]) < 0 {
		return false
	}
	s.at++
	return true
}

func (s *scanner) digits() bool {
	start := s.at
	for s.at < len(s.text) && s.text[s.at]-'0' <= 9 {
		s.at++
	}
	return s.at > start
}
