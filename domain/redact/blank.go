package redact

// maxBlankLen bounds the words of a blank, and so the time spent looking for one.
const maxBlankLen = 32

// blankEnd returns the end of the blank at start, if there is one. A blank such
// as "<your token>" or "<api-key>" tells readers where a secret of their own goes.
func (s *scan) blankEnd(start int) (end int, ok bool) {
	isQuoted := quote.at(s.text, start)
	if isQuoted {
		start++
	}
	if byteAt(s.text, start) != '<' {
		return 0, false
	}
	words := ahead(s.lower, start+1, maxBlankLen)
	size := 0
	for letter.at(words, size) || oneOf(words, size, " -_") {
		size++
	}
	end = start + size + len("<>")
	if byteAt(words, size) != '>' {
		return 0, false
	}
	// With more in the same value, it could be how a password begins.
	if isQuoted && byteAt(s.text, end) != s.text[start-1] || readField(ahead(s.text, end, maxBlankLen), 0).end > 0 {
		return 0, false
	}
	switch words[letter.skipBack(words, size):size] {
	case "key", "password", "secret", "token":
		return end, true
	}
	return 0, false
}
