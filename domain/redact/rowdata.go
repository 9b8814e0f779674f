package redact

import "strings"

// findRowData hides the stored values and the fragments of statements that
// PostgreSQL quotes in an error.
func (s *scan) findRowData() {
	s.hideAfterEach(")=(", tupleLen) // Key (email)=(…) already exists.
	s.hideAfterEach("Failing row contains (", tupleLen)

	resume := 0
	for at := range occurrences(s.text, "LINE ") { // LINE 1: …, above a caret
		number := at + len("LINE ")
		numberEnd := digit.skip(s.text, number)
		if at < resume || numberEnd == number || !strings.HasPrefix(s.text[numberEnd:], ": ") {
			continue
		}
		resume = lineEnd(s.text, numberEnd)
		if start := numberEnd + len(": "); byteAt(s.text, space.skip(s.text, resume)) == '^' || strings.HasPrefix(s.text[start:], "...") {
			s.mark(start, resume, asSecret)
		}
	}
}

func (s *scan) hideAfterEach(opening string, measure func(rest string) int) {
	resume := 0
	for at := range occurrences(s.text, opening) {
		if start := at + len(opening); at >= resume {
			resume = start + measure(s.text[start:])
			s.mark(start, resume, asSecret)
		}
	}
}

// tupleLen measures values up to their closing parenthesis. They are printed
// without quotes, so only what follows a parenthesis shows that it is the last.
func tupleLen(rest string) int {
	depth := 0
	for i := range len(rest) {
		switch rest[i] {
		case '\r', '\n':
			return i
		case '(':
			depth++
		case ')':
			if depth == 0 && !oneOf(rest, i+1, ",)") && !alnum.at(rest, i+1) {
				return i
			}
			depth = max(depth-1, 0)
		}
	}
	return len(rest)
}
