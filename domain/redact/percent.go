package redact

import "strings"

// findPercentEncoded searches the decoded form of each field that has escapes,
// and marks the escapes themselves, so that an honest URL stays as it is.
func (s *scan) findPercentEncoded() {
	resume := 0
	for at := range occurrences(s.text, "%") {
		if at < resume {
			continue
		}
		if _, size := readEscape(s.text, at); size == 0 {
			continue
		}
		start, end := at, at
		for start > resume && isEncodedChar(s.text, start-1) {
			start--
		}
		for isEncodedChar(s.text, end) {
			end++
		}
		s.searchDecoded(start, end)
		resume = end
	}
}

// isEncodedChar leaves out what separates the values of a query.
func isEncodedChar(text string, i int) bool {
	return (visible&^(nonASCII|equals)).at(text, i) && text[i] != '&' && text[i] != '?' && text[i] != '"'
}

func (s *scan) searchDecoded(start, end int) {
	field := s.text[start:end]
	var decoded strings.Builder
	decoded.Grow(len(field))
	for at := 0; at < len(field); {
		b, size := readEscape(field, at)
		decoded.WriteByte(b)
		at += max(size, 1)
	}
	inner := newScan(decoded.String(), s.known)
	inner.findPlain()
	at := 0
	for _, f := range inner.fates {
		_, size := readEscape(field, at)
		next := at + max(size, 1)
		s.mark(start+at, start+next, f)
		at = next
	}
}

// readEscape decodes the ASCII character that is escaped at i, once ("%3A") or
// more often ("%253A"). Without one, it returns text[i] and a size of 0.
func readEscape(text string, i int) (b byte, size int) {
	if text[i] != '%' {
		return text[i], 0
	}
	at := i + 1
	for strings.HasPrefix(text[at:], "25") && skipHex(ahead(text, at, len("253A")), 0) == len("253A") {
		at += len("25")
	}
	if isHexDigit(byteAt(text, at)) && isHexDigit(byteAt(text, at+1)) && text[at] < '8' {
		return hexValue(text[at])<<4 | hexValue(text[at+1]), at + len("3A") - i
	}
	return '%', 0
}

func hexValue(digit byte) byte {
	if digit <= '9' {
		return digit - '0'
	}
	return (digit | ('a' - 'A')) - 'a' + 10
}
