package redact

import (
	"slices"
	"strings"
)

// An assignment is a name and the "=" or ":" after it.
type assignment struct {
	nameStart, nameEnd int
	separatorEnd       int
	// code is set where the syntax rules out a sentence that has a colon in it.
	code bool
}

// findAssignments hides the values given to secret-sounding names.
func (s *scan) findAssignments() {
	resume := 0
	for start, end := range (equals | colon).runs(s.text) {
		if start < resume || strings.HasPrefix(s.text[start:], "::") {
			continue
		}
		if a := s.readAssignment(start, end); a.nameStart < a.nameEnd || nonASCII.at(s.text, a.nameEnd-1) {
			resume = s.hideAssigned(a)
		}
	}
}

func (s *scan) readAssignment(start, end int) assignment {
	a := assignment{separatorEnd: end, code: equals.at(s.text, end-1)}
	if a.code && byteAt(s.text, end) == '>' {
		a.separatorEnd++
	}
	a.nameEnd = blank.skipBack(s.text, start)
	for oneOf(s.text, a.nameEnd-1, "\"'`\\]*") { // "name", ["name"], **name**
		a.nameEnd--
		a.code = a.code || oneOf(s.text, a.nameEnd, `"'`)
	}
	if strings.HasPrefix(s.text[end:], "** ") { // **name:** value
		a.separatorEnd += len("**")
	}
	a.nameStart = nameChar.skipBack(s.text, a.nameEnd)
	return a
}

// hideAssigned hides the value of a if it is secret, and returns where to resume.
func (s *scan) hideAssigned(a assignment) int {
	name := s.lower[a.nameStart:a.nameEnd]
	start := blank.skip(s.text, a.separatorEnd)
	if a.code && start == a.separatorEnd && oneOf(s.text, a.nameStart-1, "?&#") {
		return s.hideParameter(a)
	}
	level := s.secrecyOfAssignment(a)
	switch {
	case level == notSecret, !a.code && s.isPartOfAddress(a):
		return start
	case !a.code && level == maybeSecret && startsWithCJK(s.text[start:]):
		return start // a sentence, which may hold further names without a space
	case !a.code && name != "dsn" && letter.spans(name) && hasAnyPrefix(s.text[start:], "https://", "http://"):
		return start // "Reset your password: https://…", whose secrets are found as any URL's are
	case endsLine(s.text, start), oneOf(s.text, start, "|>") && endsLine(s.text, (hyphen|plus).skip(s.text, start+1)):
		return s.hideBlock(a, start)
	case strings.HasSuffix(name, "cookie"):
		return s.hideCookies(start)
	}
	if end, ok := s.blankEnd(start); ok {
		return end
	}
	if end := tokenChar.skip(s.text, start); isAuthScheme(s.lower[start:end]) && blank.at(s.text, end) {
		return s.hideAuthorization(start, end)
	}
	v := readValue(s.text, start)
	if !a.code && !v.quoted {
		if s.goesOnAsProse(v, level) {
			return v.next
		}
		v.end = s.passphraseEnd(v)
	}
	s.mark(v.start, v.end, asSecret)
	return max(v.end, v.next)
}

func (s *scan) secrecyOfAssignment(a assignment) secrecy {
	name := s.text[a.nameStart:a.nameEnd]
	isBindParameter := a.code && digit.spans(name) && byteAt(s.text, a.nameStart-1) == '$' && // $1 = '…'
		quote.at(s.text, blank.skip(s.text, a.separatorEnd))
	switch {
	case isBindParameter, isSecretVariable(name), slices.Contains(s.known.VariableNames, name):
		return surelySecret
	case name == "value" && s.followsSecretName(a):
		return surelySecret
	case len(name) <= len("passe") && endsInForeignPassword(s.lower[:a.nameEnd]):
		return maybeSecret
	case !a.code && isErrorCode(name):
		return notSecret
	}
	return secrecyOf(name)
}

// followsSecretName reports the second half of a pair as Kubernetes and ECS
// write them: "name: DB_PASSWORD, value: …".
func (s *scan) followsSecretName(a assignment) bool {
	end := (space | quote | symbol).skipBack(s.text, a.nameStart)
	name := s.text[wordChar.skipBack(s.text, end):end]
	return isConstantName(name) && (isSecretVariable(name) || secrecyOf(name) != notSecret)
}

// isPartOfAddress reports a colon after a host or a path, as in "auth:8080" or
// "POST /oauth/token: timeout".
func (s *scan) isPartOfAddress(a assignment) bool {
	if !slash.at(s.text, a.nameStart-1) {
		return false
	}
	portLen := digit.skip(s.text, a.separatorEnd) - a.separatorEnd
	return blank.at(s.text, a.separatorEnd) || 0 < portLen && portLen <= maxPortLen
}

// hideParameter hides a secret value in a URL's query or fragment.
func (s *scan) hideParameter(a assignment) int {
	const minAuthCodeLen = 12
	name, start := s.lower[a.nameStart:a.nameEnd], a.separatorEnd
	if name != "code" && !isSecretParameter(name) && s.secrecyOfAssignment(a) == notSecret {
		return start
	}
	if quote.at(s.text, start) {
		v := readValue(s.text, start)
		s.mark(v.start, v.end, asSecret)
		return v.next
	}
	end := start
	for !endsField(s.text, start, end) && !oneOf(s.text, end, `&"`) {
		end++
	}
	end = trimPunctuation(s.text, start, end)
	// "code" also carries error codes and vouchers, which are short or in capitals.
	if name != "code" || end-start >= minAuthCodeLen && classesIn(s.text[start:end]).has(lower) {
		s.mark(start, end, asSecret)
	}
	return end
}

// hideBlock hides a value that starts on the line after its name: a YAML
// block, or a lone field that is no word.
func (s *scan) hideBlock(a assignment, indicator int) int {
	first := lineEnd(s.text, indicator)
	start := space.skip(s.text, first)
	if endsLine(s.text, indicator) {
		v := readField(s.text, start)
		if quote.at(s.text, start) {
			v = readValue(s.text, start)
		}
		if field := s.text[v.start:v.end]; !endsLine(s.text, v.next) || isPlainWord(field) || strings.Contains(field, "://") {
			return first
		}
		s.mark(v.start, v.end, asSecret)
		return v.next
	}
	indent := a.nameStart - blank.skipBack(s.text, a.nameStart)
	end := first
	for at := start; at < len(s.text) && at-blank.skipBack(s.text, at) > indent; at = space.skip(s.text, end) {
		end = lineEnd(s.text, at)
	}
	s.mark(start, end, asSecret)
	return end
}
