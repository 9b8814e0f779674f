package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	escape     = '\x1B'
	softHyphen = '\u00AD'
)

// dropControls removes invalid UTF-8, control and direction-override
// characters, terminal escape sequences, and invisible characters that serve
// no script. Tabs and line breaks stay.
func dropControls(text string) string {
	var out strings.Builder
	kept := 0
	for i := 0; i < len(text); {
		if b := text[i]; ' ' <= b && b <= '~' || b == '\n' || b == '\t' {
			i++
			continue
		}
		size, unwanted := inspectCharacter(text, i)
		if unwanted {
			out.WriteString(text[kept:i])
			kept = i + size
		}
		i += size
	}
	if kept == 0 {
		return text
	}
	out.WriteString(text[kept:])
	return out.String()
}

// inspectCharacter judges the character or sequence at i, and tells its size.
func inspectCharacter(text string, i int) (size int, unwanted bool) {
	r, size := utf8.DecodeRuneInString(text[i:])
	switch {
	case r == '\r':
		end := len(text) - len(strings.TrimLeft(text[i:], "\r"))
		if end == i+1 {
			return size, byteAt(text, end) != '\n'
		}
		return end - i - 1, true
	case r == escape:
		return escapeSequenceLen(text[i:]), true
	case r == utf8.RuneError:
		return size, size == 1
	case unicode.IsControl(r), isDirectionOverride(r):
		return size, true
	case r == '🏴':
		return flagLen(text[i:]), false
	case isTag(r):
		return size, true // outside a flag, these spell out hidden ASCII
	case isInvisible(r) && !isTypographicHint(r):
		return inspectInvisibleRun(text, i)
	}
	return size, false
}

// inspectInvisibleRun wants joiners and zero-width spaces only next to the
// emoji and scripts that need them. Amid ASCII they can only be a disguise.
func inspectInvisibleRun(text string, start int) (size int, unwanted bool) {
	rest := strings.TrimLeftFunc(text[start:], func(r rune) bool {
		return isInvisible(r) && !isTypographicHint(r) && !isDirectionOverride(r) && !isTag(r)
	})
	return len(text) - len(rest) - start, !nonASCII.at(text, start-1) && !nonASCII.at(rest, 0)
}

func isDirectionOverride(r rune) bool {
	return '\u202A' <= r && r <= '\u202E' || '\u2066' <= r && r <= '\u2069'
}

// isTypographicHint reports the soft hyphen and the direction marks, which
// honest text also puts between ASCII characters.
func isTypographicHint(r rune) bool {
	return r == softHyphen || r == '\u200E' || r == '\u200F' || r == '\u061C'
}

func isTag(r rune) bool { return '\U000E0000' <= r && r <= '\U000E007F' }

// flagLen measures a black flag with the tags that make it a region's flag.
func flagLen(s string) int {
	const (
		runeLen   = 4
		maxTags   = 7
		cancelTag = '\U000E007F'
	)
	for i, r := range ahead(s, runeLen, maxTags*runeLen) {
		if r == cancelTag {
			return runeLen + i + runeLen
		}
		if !isTag(r) {
			break
		}
	}
	return runeLen
}

// escapeSequenceLen measures a terminal control sequence, such as a colour.
func escapeSequenceLen(s string) int {
	if byteAt(s, 1) != '[' {
		return 1
	}
	end := 2
	for oneOf(s, end, "0123456789;:?") {
		end++
	}
	if !letter.at(s, end) {
		return 1
	}
	return end + 1
}
