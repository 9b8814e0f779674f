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
		isTicker := level == maybeSecret && upper.spans(word) && len(word) <= len("USDC")
		return isFigure || isTicker || isPlainWord(word) && (isOrdinaryWord(lowered) || isParticiple(lowered))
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
	return next > end && ((alnum|nonASCII).at(s.text, next) || byteAt(s.text, next) == '>')
}

// couldStartSentence accepts a word, a brand, a region or a short figure:
// "GitHub", "Auth0", "us-east-1", "15-minute", "401", "99.9%", "S3".
func couldStartSentence(word string) bool {
	stem := strings.TrimRight(word, "0123456789")
	switch {
	case letter.spans(word), isPlainWord(word):
		return !hasRandomSpelling(word, minWordOddPairs)
	case len(word) <= len("2FA"), stem == "Auth", stem == "OAuth":
		return true
	case digit.at(word, 0):
		unit := word[(digit|dot).skip(word, 0):]
		return unit == "%" || hyphen.at(unit, 0) && lower.spans(unit[1:])
	}
	return hyphen.at(stem, len("us")) && hyphen.at(stem, len(stem)-1) && (lower | hyphen).spans(stem)
}

// isStatusSubject reports what a sentence about passwords or keys is often about.
func isStatusSubject(word string) bool {
	switch word {
	case "changes", "customers", "email", "emails", "expiry", "link", "links", "login", "logins", "recovery",
		"refresh", "requests", "security", "sign-in", "sign-ins", "updates", "users":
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
