package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// omitted is what foldRune returns for a rune that takes no room.
const omitted = -1

// fold returns text as finders read it: without invisible characters, and with
// the ASCII twins of typographic spaces, quotes and full-width forms. Finders
// mark the folded text, so the original stays as it is wherever it is kept.
func fold(text string) string {
	if (^nonASCII).skip(text, 0) == len(text) {
		return text
	}
	return strings.Map(foldRune, text)
}

// foldRune returns r, omitted, or a rune with a shorter encoding than r's.
func foldRune(r rune) rune {
	const fullWidthOffset = '！' - '!'
	switch {
	case r < utf8.RuneSelf:
		return r
	case isInvisible(r):
		return omitted
	case '！' <= r && r <= '～':
		return r - fullWidthOffset
	case r == '“', r == '”', r == '„':
		return '"'
	case r == '‘', r == '’':
		return '\''
	case r == '‐', r == '‑':
		return '-'
	case r == '\u2028', r == '\u2029':
		return '\n'
	case r == '\u00A0', r == '\u202F', r == '\u205F', r == '\u3000', '\u2000' <= r && r <= '\u200A':
		return ' '
	}
	return r
}

// unfold turns the fates of fold(text) into the fates of text.
func unfold(text string, folded []fate) []fate {
	fates := make([]fate, 0, len(text))
	next := 0
	for _, r := range text {
		f := keep
		if twin := foldRune(r); twin != omitted {
			f = folded[next]
			next += utf8.RuneLen(twin)
		} else if 0 < next && next < len(folded) {
			f = min(folded[next-1], folded[next]) // goes only from inside a finding
		}
		for range utf8.RuneLen(r) {
			fates = append(fates, f)
		}
	}
	return fates
}

func isInvisible(r rune) bool {
	// Most letters of most scripts lie in these gaps, and skip the table look-ups.
	if r < '\u034F' || '\u0370' <= r && r < '\u0600' || '\u3165' <= r && r < '\uFE00' {
		return r == softHyphen
	}
	return unicode.Is(unicode.Cf, r) || unicode.Is(unicode.Variation_Selector, r) ||
		unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r)
}
