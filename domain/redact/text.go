// Package redact is the boundary that free text crosses before it is stored,
// logged, served or sent.
package redact

import (
	"database/sql/driver" //nolint:depguard // for the Value type alone, so that a store can take a Text
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text is plain text that has been redacted. Only this package can make one
// that is not empty, so code that forgets to redact does not compile.
type Text struct {
	redacted string
}

// String returns the text, which whatever prints it must escape once.
func (t Text) String() string { return t.redacted }

// IsZero reports whether the text is empty.
func (t Text) IsZero() bool { return t.redacted == "" }

// Or returns the text, or fallback when redaction left nothing readable: no
// letter, digit or emoji outside a placeholder.
func (t Text) Or(fallback string) string {
	for part := range parts(t.redacted) {
		if !part.Removed && strings.ContainsFunc(part.Text, isReadable) {
			return t.redacted
		}
	}
	return fallback
}

func isReadable(r rune) bool {
	const emojiPresentation = '\uFE0F' // makes an emoji of a punctuation mark or an arrow
	return unicode.In(r, unicode.Letter, unicode.Number, unicode.So) || r == emojiPresentation
}

// Shorten returns the text if it has at most maxRunes runes. Otherwise it
// returns a beginning that ends in "…" and has at most that many, the ellipsis
// included. A placeholder stays or goes as a whole.
func (t Text) Shorten(maxRunes int) Text {
	if utf8.RuneCountInString(t.redacted) <= maxRunes {
		return t
	}
	if maxRunes <= 0 {
		return Text{}
	}
	end := 0
	for range maxRunes - 1 {
		_, size := utf8.DecodeRuneInString(t.redacted[end:])
		end += size
	}
	if open := strings.LastIndexByte(t.redacted[:end], '['); open >= 0 && open+placeholderLen(t.redacted[open:]) > end {
		end = open
	}
	return Text{redacted: strings.TrimRightFunc(t.redacted[:end], unicode.IsSpace) + "…"}
}

// MarshalText implements [encoding.TextMarshaler].
func (t Text) MarshalText() ([]byte, error) { return []byte(t.redacted), nil }

// UnmarshalText redacts what it decodes, so that a decoder is no way around
// the boundary.
func (t *Text) UnmarshalText(data []byte) error {
	*t = New(Known{}).Redact(string(data))
	return nil
}

// Value implements [driver.Valuer].
func (t Text) Value() (driver.Value, error) { return t.redacted, nil }

// Scan reads back what [Text.Value] stored. It is for database drivers alone.
func (t *Text) Scan(stored any) error {
	text, ok := stored.(string)
	if !ok {
		return fmt.Errorf("redact: cannot scan %T into Text", stored)
	}
	t.redacted = text
	return nil
}
