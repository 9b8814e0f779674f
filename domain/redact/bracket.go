package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// defuseBrackets leaves no "<" that a careless consumer could take for the
// start of a tag, and loses no word in doing so.
func defuseBrackets(text string) string {
	var out strings.Builder
	kept := 0
	for at := range occurrences(text, "<") {
		if !opensTag(text, at) {
			continue
		}
		out.WriteString(text[kept:at])
		address := bracketedAddress(text[at+1:])
		if address == "" {
			out.WriteString("< ")
			kept = at + 1
			continue
		}
		kept = at + len(address) + len("<>")
		if alnum.at(text, at-1) || oneOf(text, at-1, "<>") {
			out.WriteByte(' ')
		}
		out.WriteString(address)
		if alnum.at(text, kept) {
			out.WriteByte(' ')
		}
	}
	if kept == 0 {
		return text
	}
	out.WriteString(text[kept:])
	return out.String()
}

// opensTag reports whether the "<" at i could be taken for the start of a tag.
func opensTag(text string, i int) bool {
	next, _ := utf8.DecodeRuneInString(text[i+1:])
	return unicode.IsLetter(next) || oneOf(text, i+1, "/!?")
}

// bracketedAddress returns the mailbox or URL that s holds before a ">".
func bracketedAddress(s string) string {
	end := 0
	for visible.at(s, end) && s[end] != '<' && s[end] != '>' {
		end++
	}
	if byteAt(s, end) == '>' && (strings.Contains(s[:end], "@") || strings.Contains(s[:end], "://")) {
		return s[:end]
	}
	return ""
}
