package redact

import "strings"

// hideCookies hides the pairs of a Cookie or Set-Cookie header.
func (s *scan) hideCookies(start int) int {
	end := start
	for at := start; equals.at(s.text, nameChar.skip(s.text, at)); at = blank.skip(s.text, end+1) {
		end = readValue(s.text, nameChar.skip(s.text, at)+1).next
		if byteAt(s.text, end) != ';' {
			break
		}
	}
	if end == start {
		v := readValue(s.text, start)
		if !v.quoted && s.goesOnAsProse(v, maybeSecret) {
			return v.next
		}
		start, end = v.start, v.end
	}
	s.mark(start, end, asSecret)
	return end
}

func isAuthScheme(word string) bool {
	switch word {
	case "apikey", "aws4-hmac-sha256", "basic", "bearer", "bot", "digest", "negotiate", "ntlm", "oauth", "token":
		return true
	}
	return false
}

// hideAuthorization hides what follows the scheme in an Authorization header.
func (s *scan) hideAuthorization(schemeStart, schemeEnd int) int {
	start := blank.skip(s.text, schemeEnd)
	if end, ok := s.blankEnd(start); ok {
		return end
	}
	v := readValue(s.text, start)
	isHeader := s.wordBefore(schemeStart, blank|colon|equals) == "authorization"
	word := s.text[v.start:v.end]
	switch {
	case readsAsProse(lowerASCII(word)), !isHeader && isPlainWord(word) && !endsLine(s.text, v.next):
		return v.next // "Auth: basic plans are affected"
	case strings.Contains(strings.TrimRight(word, "="), "="): // a list of parameters
		v.end = lineEnd(s.text, v.end)
	}
	s.mark(v.start, v.end, asSecret)
	return max(v.end, v.next)
}
