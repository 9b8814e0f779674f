package redact

import "strings"

// looksLikePassword tells "hunter2" and "P@ssw0rd" from the other things that
// follow a word such as "token": words, brands, figures, versions, regions,
// standards, addresses and the next pair of a log line.
func looksLikePassword(field string, level secrecy) bool {
	if strings.HasPrefix(field, "(") { // an aside
		level = maybeSecret
	}
	field = strings.TrimLeft(strings.TrimRight(field, "!?*="), "([{<*")
	classes := classesIn(field)
	if len(field) < minKnownLen || !classes.has(letter) || classes.has(nonASCII|blank) || isAddressOrPair(field) {
		return false
	}
	if classes.has(digit) && strings.ContainsAny(field[1:], "!$@^*") {
		return true
	}
	for start, end := range alnum.runs(field) {
		if piece := field[start:end]; isPasswordPiece(piece) && (level == surelySecret || !isNumberedWord(piece)) {
			return true
		}
	}
	return classes.has(upper) && classes.has(lower) && classes.has(digit) && hasRandomSpelling(field, minTokenOddPairs)
}

func isPasswordPiece(piece string) bool {
	const minLettersAloneLen = 10
	classes := classesIn(piece)
	switch {
	case len(piece) < minKnownLen, !classes.has(letter):
		return false
	case !classes.has(digit):
		return len(piece) >= minLettersAloneLen && !isPlainWord(piece) && hasRandomSpelling(piece, minWordOddPairs+1)
	case !classes.has(lower): // "RSA2048" and "15T10" have one word or none
		return hasRandomSpelling(piece, minWordOddPairs+1)
	}
	unit := piece[digit.skip(piece, 0):]
	isFigure := lower.spans(unit) && (len(unit) <= len("days") || hasAnyPrefix(unit, "sec", "min", "hour"))
	return !isFigure && !isStandardName(lowerASCII(piece[:letter.skip(piece, 0)]))
}

// isNumberedWord reports what may as well be a product or a region as a weak
// password: "Windows11", "westus2".
func isNumberedWord(piece string) bool {
	stem := piece[:digit.skipBack(piece, len(piece))]
	return letter.spans(stem) && !hasRandomSpelling(stem, minWordOddPairs+2)
}

// isStandardName reports the stems of names such as "OAuth2" and "ed25519".
func isStandardName(stem string) bool {
	switch stem {
	case "aes", "argon", "auth", "base", "curve", "ed", "erc", "fido", "http", "ipv", "oauth", "office", "pbkdf",
		"pkcs", "rsa", "saml", "secp", "sha", "tls", "tlsv", "v", "x":
		return true
	}
	return false
}

// isAddressOrPair reports a URL, a path, a mailbox, a host name or "user=ann".
func isAddressOrPair(field string) bool {
	name := (lower | underscore | dot).skip(field, 0)
	suffix := lower.skipBack(field, len(field))
	return strings.Contains(field, "://") || hasAnyPrefix(field, "/", "./", "~/") ||
		name > 1 && equals.at(field, name) ||
		dot.at(field, suffix-1) && len(field)-suffix > 1 && !classesIn(field).has(upper)
}

func isUUID(field string) bool {
	const length, groups = 36, 5
	return len(field) == length && strings.Count(field, "-") == groups-1 &&
		strings.Trim(field, "-0123456789abcdefABCDEF") == ""
}
