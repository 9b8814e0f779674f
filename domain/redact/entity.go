package redact

import (
	"html"
	"strings"
)

// decodeEntities decodes HTML character references. Unlike a browser it wants
// the semicolon after a name, so that "?a=1&copy=2&region=eu" stays a URL.
func decodeEntities(text string) string {
	var out strings.Builder
	kept := 0
	for at := range occurrences(text, "&") {
		// An ampersand that was itself encoded starts another reference, to
		// any depth: "&amp;amp;lt;".
		decoded, end := "&", at+1
		for decoded == "&" {
			inner, size := decodeReference(text[end:])
			if size == 0 {
				break
			}
			decoded, end = inner, end+size
		}
		if end > at+1 {
			out.WriteString(text[kept:at])
			out.WriteString(decoded)
			kept = end
		}
	}
	if kept == 0 {
		return text
	}
	out.WriteString(text[kept:])
	return out.String()
}

// decodeReference decodes the reference whose ampersand came just before s.
// The size is 0 if there is none.
func decodeReference(s string) (decoded string, size int) {
	if strings.HasPrefix(s, "amp;") {
		return "&", len("amp;")
	}
	if byteAt(s, 0) == '#' {
		return decodeNumber(s)
	}
	end := alnum.skip(s, 0)
	if end < len("lt") || byteAt(s, end) != ';' {
		return "", 0
	}
	decoded = html.UnescapeString("&" + s[:end+1])
	if len(decoded) > 1 && strings.HasSuffix(decoded, ";") {
		return "", 0 // unknown, or known only in part: "&notify;"
	}
	return decoded, end + 1
}

func decodeNumber(s string) (decoded string, size int) {
	start, end := 1, digit.skip(s, 1)
	if oneOf(s, 1, "xX") {
		start, end = 2, skipHex(s, 2)
	}
	if end == start {
		return "", 0
	}
	decoded = html.UnescapeString("&" + s[:end] + ";")
	if byteAt(s, end) == ';' {
		end++
	}
	return decoded, end
}
