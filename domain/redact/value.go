package redact

import (
	"strings"
	"unicode/utf8"
)

// A value is the extent of what was given to a name.
type value struct {
	start, end int // without the quotes
	next       int // where the text goes on
	quoted     bool
}

// readValue reads the quoted string, JSON collection or bare field at start.
func readValue(text string, start int) value {
	switch {
	case quote.at(text, start):
		return readQuoted(text, start, text[start:start+1])
	case byteAt(text, start) == '\\' && quote.at(text, start+1): // JSON within JSON
		return readQuoted(text, start, text[start:start+2])
	case oneOf(text, start, "[{") && (quote|space).at(text, start+1):
		end := collectionEnd(text, start)
		return value{start: start, end: end, next: end, quoted: true}
	}
	return readField(text, start)
}

// readField reads to the next space or the next name, quotes or no quotes.
func readField(text string, start int) value {
	end := start
	for !endsField(text, start, end) && !startsNextPair(text, end) {
		end++
	}
	end = trimPunctuation(text, start, end)
	return value{start: start, end: end, next: end}
}

// readQuoted reads to the closing delimiter, or to the end of the line if the
// value was cut short.
func readQuoted(text string, open int, delimiter string) value {
	start := open + len(delimiter)
	if triple := ahead(text, open, 3); triple == `"""` || triple == "'''" {
		start, delimiter = open+len(triple), triple
	}
	end := start
	for end < len(text) && !newline.at(text, end) {
		switch after := end + len(delimiter); {
		case strings.HasPrefix(text[end:], delimiter):
			if strings.HasPrefix(text[after:], delimiter) { // SQL and YAML double a quote to escape it
				after += len(delimiter)
			} else if !alnum.at(text, after) {
				return value{start: start, end: end, next: after, quoted: true}
			}
			end = after
		case text[end] == '\\' && visible.at(text, end+1):
			end += 2
		default:
			end++
		}
	}
	return value{start: start, end: end, next: end, quoted: true}
}

func collectionEnd(text string, start int) int {
	depth := 0
	for i := start; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = readQuoted(text, i, `"`).next - 1
		case '[', '{':
			depth++
		case ']', '}':
			if depth--; depth == 0 {
				return i + 1
			}
		case '\n':
			if endsLine(text, i+1) { // cut short
				return i
			}
		}
	}
	return len(text)
}

// endsField reports whether the field that began at start ends at i: at a
// space, or where ASCII gives way to a script that writes no spaces.
func endsField(text string, start, i int) bool {
	return !visible.at(text, i) || nonASCII.at(text, i) && !nonASCII.at(text, start) && startsWithCJK(text[i:])
}

func startsWithCJK(s string) bool {
	const first, last = '\u2E80', '\uD7FF'
	r, _ := utf8.DecodeRuneInString(s)
	return first <= r && r <= last
}

// startsNextPair tells the separator in "a=1&b=2" or `"a":1,"b":2` from the
// same character inside a password.
func startsNextPair(text string, i int) bool {
	switch text[i] {
	case '&', ';', ',':
		end := nameChar.skip(text, i+1)
		return letter.at(text, i+1) && equals.at(text, end) && visible.at(text, end+1) ||
			text[i] == ',' && byteAt(text, i+1) == '"'
	}
	return false
}

// trimPunctuation gives back to the sentence what closes it or encloses the
// field.
func trimPunctuation(text string, start, end int) int {
	for end > start && oneOf(text, end-1, ".,;:)]}>\"'`\\") && !endsInPlaceholder(text[start:end]) {
		end--
	}
	return end
}
