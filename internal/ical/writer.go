package ical

import (
	"bytes"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// maxLine is in octets, without the line break.
const maxLine = 75

// A writer makes the content lines of RFC 5545.
type writer struct{ bytes.Buffer }

// line folds between characters, never inside one.
func (w *writer) line(name, value string) {
	rest := name + ":" + value
	for room := maxLine; len(rest) > room; room = maxLine - len(" ") {
		end := room
		for !utf8.RuneStart(rest[end]) {
			end--
		}
		w.WriteString(rest[:end])
		w.WriteString("\r\n ")
		rest = rest[end:]
	}
	w.WriteString(rest)
	w.WriteString("\r\n")
}

// text escapes a value, and drops the control characters that the format has no way to write.
func (w *writer) text(name, value string) {
	var escaped strings.Builder
	for _, char := range value {
		switch {
		case char == '\n':
			escaped.WriteString(`\n`)
		case char == '\\' || char == ';' || char == ',':
			escaped.WriteByte('\\')
			escaped.WriteRune(char)
		case char == '\t' || !unicode.IsControl(char):
			escaped.WriteRune(char)
		}
	}
	w.line(name, escaped.String())
}

func (w *writer) time(name string, at time.Time) { w.line(name, at.UTC().Format("20060102T150405Z")) }
