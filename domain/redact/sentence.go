package redact

import (
	"strings"
	"unicode/utf8"
)

// goesOnAsProse reports whether the field after a name and a colon begins a
// sentence, as in "Key: we are on it", rather than a value, as in "key: hunter2".
func (s *scan) goesOnAsProse(v value, level secrecy) bool {
	word := strings.TrimRight(s.text[v.start:v.end], "!?")
	if !classesIn(word).has(alnum) { // a dash, an emoji, or a script that few passwords are in
		return level == maybeSecret || utf8.RuneCountInString(word) < minKnownLen
	}
	lowered := strings.ToLower(word)
	if !s.wordsFollow(v.end) {
		isFigure := level == maybeSecret && digit.at(word, 0) && strings.HasSuffix(word, "%")
		return isFigure || isPlainWord(word) && (isOrdinaryWord(lowered) || isParticiple(lowered))
	}
	if isPlainWord(word) && (readsAsProse(lowered) || isStatusSubject(lowered)) {
		return true
	}
	return level == maybeSecret && couldStartSentence(word)
}

func (s *scan) wordsFollow(end int) bool {
	if byteAt(s.text, end) == ',' {
		end++
	}
	next := blank.skip(s.text, end)
	return next > end && (alnum|nonASCII).at(s.text, next)
}

// couldStartSentence accepts any word or brand, and short figures and
// abbreviations: "GitHub", "401", "99.9%", "S3".
func couldStartSentence(word string) bool {
	if letter.spans(word) || isPlainWord(word) {
		return !hasRandomSpelling(word, minWordOddPairs)
	}
	return len(word) <= len("2FA") || digit.at(word, 0) && len(word) <= len("99.99%") && !classesIn(word).has(letter) &&
		(!digit.spans(word) || len(word) <= len("401"))
}

// isStatusSubject reports what a sentence about passwords or keys is often about.
func isStatusSubject(word string) bool {
	switch word {
	case "changes", "customers", "email", "emails", "expiry", "link", "links", "login", "logins", "recovery",
		"refresh", "requests", "sign-in", "sign-ins", "updates", "users":
		return true
	}
	return strings.HasSuffix(word, "tion")
}

// passphraseEnd extends a plain word over the others of a passphrase, which
// fill the line and include none that a sentence would.
func (s *scan) passphraseEnd(v value) int {
	const maxWords = 24
	if !isPlainWord(s.text[v.start:v.end]) {
		return v.end
	}
	end := v.end
	for range maxWords {
		if endsLine(s.text, end) {
			return end
		}
		start := blank.skip(s.text, end)
		if end = alnum.skip(s.text, start); end == start || readsAsProse(s.lower[start:end]) {
			break
		}
	}
	return v.end
}
