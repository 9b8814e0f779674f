package redact

import (
	"slices"
	"strings"
)

// hideSpacedValue hides what follows a secret-sounding word with no "=" or ":"
// between them: `password "a b"`, "ENV DB_PASSWORD hunter2". Sentences have
// that form too, so the value must be quoted or look like no word.
func (s *scan) hideSpacedValue(start, end int) int {
	isPath := slash.at(s.text, start-1) // "POST /oauth/token 200"
	if isPath || !(blank|quote|symbol).at(s.text, end) || !couldBeSecretName(s.lower[start:end]) {
		return end
	}
	v, ok := s.spacedValue(start, end)
	if !ok {
		return end
	}
	s.mark(v.start, v.end, asSecret)
	return v.next
}

func (s *scan) spacedValue(start, end int) (v value, isSecret bool) {
	at := blank.skip(s.text, end)
	isSpaced := at > end
	if !isSpaced {
		if at = nextArgument(s.text, end); at == end {
			return v, false
		}
	}
	level := s.secrecyOfWordAt(start, end)
	if level == notSecret {
		return v, false
	}
	if !isSpaced { // perhaps a mere list: "password", "email"
		return s.passwordAt(at, level)
	}
	if v = readScalar(s.text, at); s.isSpacedSecret(v, level) || s.isDirective(start, end, v) {
		return v, true
	}
	if s.text[start:end] == "AUTH" { // Redis takes a user first
		at = blank.skip(s.text, v.next)
	} else {
		at = s.skipLink(at)
	}
	if level == maybeSecret && quote.at(s.text, at) { // the key is "patience"
		return s.passwordAt(at, level)
	}
	v = readScalar(s.text, at)
	return v, s.isSpacedSecret(v, level)
}

// passwordAt returns the string that opens at i, if it starts as a password
// does. Reading each one to its end in vain would not be linear.
func (s *scan) passwordAt(i int, level secrecy) (v value, ok bool) {
	const maxJudgedLen = 48
	head := ahead(s.text, i+1, maxJudgedLen)
	if !looksLikePassword(head[:(visible&^quote).skip(head, 0)], level) {
		return v, false
	}
	return readValue(s.text, i), true
}

// readScalar reads a string or a field. In a sentence, a bracket opens no
// collection.
func readScalar(text string, start int) value {
	if oneOf(text, start, "[{") {
		return readField(text, start)
	}
	return readValue(text, start)
}

// nextArgument returns the start of the string that code passes along with the
// name that ends at i, or i: `setPassword("…")`, `"DB_PASSWORD", "…"`.
func nextArgument(text string, i int) int {
	at := i + 1
	switch {
	case quote.at(text, i):
		if byteAt(text, at) == ',' {
			at++
		}
		at = blank.skip(text, at)
	case byteAt(text, i) != '(':
		return i
	}
	if !quote.at(text, at) {
		return i
	}
	return at
}

// couldBeSecretName spares most words the cost of secrecyOf.
func couldBeSecretName(word string) bool {
	return classesIn(word).has(underscore) || strings.HasSuffix(word, "key") || secrecyOfWord(word) != notSecret
}

func (s *scan) secrecyOfWordAt(start, end int) secrecy {
	word := s.text[start:end]
	switch {
	case isErrorCode(word):
		return notSecret
	case word == "AUTH", isSecretVariable(word), slices.Contains(s.known.VariableNames, word),
		s.lower[start:end] == "key" && s.wordBefore(start, blank|hyphen) == "api":
		return surelySecret
	}
	return secrecyOf(word)
}

// isDirective reports a name and a value that end a line of a Dockerfile, a
// shell or a Redis configuration, where even a word is a secret.
func (s *scan) isDirective(start, end int, v value) bool {
	if !alnum.at(s.text, v.start) || !endsLine(s.text, v.next) || isOrdinaryWord(s.lower[v.start:v.end]) {
		return false
	}
	name := s.lower[start:end]
	if name == "requirepass" || name == "masterauth" {
		return true
	}
	before := s.wordBefore(start, blank)
	return strings.Contains(name, "_") && (before == "env" || before == "setenv" || before == "set")
}

// skipLink returns the end of the words at start that lead up to a value, as in
// "password is now …" and "PASSWORD FOR app = …", or start if there are none.
func (s *scan) skipLink(start int) int {
	const maxLinkLen = 64
	near := ahead(s.lower, start, maxLinkLen)
	end, inAside := 0, false
	for at := 0; visible.at(near, at); {
		wordEnd := max((visible&^equals).skip(near, at), at+1)
		word := near[at:wordEnd]
		at = blank.skip(near, wordEnd)
		switch word {
		case "is", "was", "now", "to", "=", "-", "->", "→", "|":
			end, inAside = at, false
		case "for":
			inAside = true
		case "changed", "reset", "rotated", "set":
		default:
			if !inAside {
				return start + end
			}
		}
	}
	return start + end
}

func (s *scan) isSpacedSecret(v value, level secrecy) bool {
	field, lowered := s.text[v.start:v.end], s.lower[v.start:v.end]
	switch {
	case !v.quoted && level == surelySecret:
		return looksLikePassword(field, level) || isUUID(field) || len(field) >= minKnownLen && digit.spans(field)
	case !v.quoted: // "token 0x…" names a contract, and "auth a1b2c3d" a commit
		hex := trimHexPrefix(field)
		return looksLikePassword(field, level) && skipHex(hex, 0) < len(hex) && !isUUID(field) && !isWalletAddress(field)
	case isOrdinaryWord(lowered), isCapitalised(field) && isParticiple(lowered):
		return false // the password "reset" link, your API key is "Suspended"
	case level == surelySecret:
		return true
	case len(field) < minKnownLen: // Unexpected token '<', the key "Enter"
		return len(field) >= len("1234") && digit.spans(field)
	}
	return !letter.spans(field) || !isStatusSubject(lowered) // token "refresh"
}

// hideIdentifiedBy hides the password in SQL's "IDENTIFIED [WITH plugin] BY",
// and keeps `identified by "Acme Security"`.
func (s *scan) hideIdentifiedBy(wordEnd int) int {
	by := s.sqlTokenAt(wordEnd)
	if by.word == "with" {
		by = s.sqlTokenAt((wordChar | quote).skip(s.text, blank.skip(s.text, by.end)))
	}
	if by.word != "by" {
		return wordEnd
	}
	v := readValue(s.text, blank.skip(s.text, by.end))
	isQuotedSQL := v.quoted && (s.isInCapitals(by) || s.text[v.start-1] == '\'' || byteAt(s.text, v.next) == ';')
	level := maybeSecret // "identified by Route53"
	if s.isInCapitals(by) {
		level = surelySecret
	}
	if isQuotedSQL || looksLikePassword(s.text[v.start:v.end], level) {
		s.mark(v.start, v.end, asSecret)
	} else if !v.quoted {
		return wordEnd // it may be a keyword: IDENTIFIED BY PASSWORD '…'
	}
	return v.next
}
