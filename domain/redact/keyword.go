package redact

import (
	"encoding/base64"
	"strings"
	"unicode"
	"unicode/utf8"
)

// findKeywords finds what a particular word announces.
func (s *scan) findKeywords() {
	resume := 0
	for start, end := range wordChar.runs(s.lower) {
		if start < resume {
			continue
		}
		if isWrittenSpace(s.text, start-1) {
			start++
		}
		switch word := s.lower[start:end]; word {
		case "bearer":
			resume = s.hideAfter(end, isBearerCredential)
		case "basic":
			resume = s.hideAfter(end, isBasicCredential)
		case "password":
			resume = max(s.hideSpokenPassword(end), s.hideSpacedValue(start, end))
		case "identified":
			resume = s.hideIdentifiedBy(end)
		case "jdbc":
			resume = s.hideJDBC(start, end)
		case "javascript", "vbscript":
			resume = s.dropScriptURL(start, end)
		default:
			if equals.at(s.text, end) && isEventHandler(word) {
				resume = s.dropEventHandler(start, end)
			} else {
				resume = s.hideSpacedValue(start, end)
			}
		}
	}
}

// hideAfter hides the field that follows a keyword, if isSecret says so.
func (s *scan) hideAfter(keywordEnd int, isSecret func(string) bool) int {
	start := space.skip(s.text, keywordEnd)
	if start == keywordEnd {
		return keywordEnd
	}
	if quote.at(s.text, start) {
		start++
	}
	v := readField(s.text, start)
	if !isSecret(s.text[v.start:v.end]) {
		return keywordEnd
	}
	s.mark(v.start, v.end, asSecret)
	return v.next
}

func isBearerCredential(field string) bool {
	if len(field) < minKnownLen || !alnum.at(field, 0) || strings.Contains(field, "(") {
		return false
	}
	field = strings.TrimRight(field, "!?")
	return !isPlainWord(field) || hasRandomSpelling(field, minWordOddPairs)
}

func isBasicCredential(field string) bool {
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(field, "="))
	pair := string(decoded)
	return err == nil && strings.Contains(pair, ":") && !isCapitalised(field) && !lower.spans(field) &&
		utf8.ValidString(pair) && !strings.ContainsFunc(strings.TrimSpace(pair), unicode.IsControl)
}

// hideSpokenPassword hides the field after "password is", "password for db:"
// or "password (prod):".
func (s *scan) hideSpokenPassword(wordEnd int) int {
	const maxAsideLen = 40
	rest := ahead(s.lower, wordEnd, maxAsideLen)
	lead, _, hasColon := strings.Cut(rest, ": ")
	switch {
	case hasColon && hasAnyPrefix(rest, " for ", " (", " is:", " was:") && !classesIn(lead).has(newline):
		return s.hideAfter(wordEnd+len(lead)+len(":"), isSpokenPassword)
	case hasAnyPrefix(rest, " is ", " was "):
		return s.hideAfter(letter.skip(s.text, wordEnd+len(" ")), isSpokenPassword)
	}
	return wordEnd
}

// isSpokenPassword tells "the password is hunter2" from "is 12 characters long".
func isSpokenPassword(field string) bool {
	classes := classesIn(field)
	return len(field) >= minKnownLen && classes.has(letter) && classes.has(digit) && !classes.has(hyphen)
}

// dropScriptURL drops "javascript:alert(1)" and keeps "JavaScript: fixed".
func (s *scan) dropScriptURL(start, schemeEnd int) int {
	if !colon.at(s.text, schemeEnd) || !(visible&^nonASCII).at(s.text, schemeEnd+1) {
		return schemeEnd
	}
	end := codeEnd(s.text, schemeEnd)
	s.mark(start, end, drop)
	return end
}

// dropEventHandler drops a handler that has lost its tag.
func (s *scan) dropEventHandler(start, nameEnd int) int {
	var end int
	if quote.at(s.text, nameEnd+1) {
		end = readValue(s.text, nameEnd+1).next
	} else {
		end = codeEnd(s.text, nameEnd)
	}
	if strings.Contains(s.text[nameEnd:end], "(") {
		s.mark(start, end, drop)
	}
	return end
}

// codeEnd returns the end of a snippet of script: a space outside its own
// parentheses, or the parenthesis that closes a Markdown link around it.
func codeEnd(text string, start int) int {
	depth := 0
	for i := start; i < len(text); i++ {
		switch {
		case newline.at(text, i), depth == 0 && (blank.at(text, i) || text[i] == ')'):
			return i
		case text[i] == '(':
			depth++
		case text[i] == ')':
			depth--
		}
	}
	return len(text)
}
