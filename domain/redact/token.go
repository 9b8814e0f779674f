package redact

import "strings"

const (
	// minTokenLen is the length from which a token of no known provider can be
	// told from a word or a short identifier.
	minTokenLen = 20
	// minPrefixedLen is the length of the shortest key or variable name, "DB_URL".
	minPrefixedLen = 6

	md5HexLen    = 32
	commitHexLen = 40
	keyHexLen    = 64
)

// findTokens hides keys, random tokens and the names of secret variables.
func (s *scan) findTokens() {
	resume := 0
	for start, end := range (tokenChar | base64Char).longRuns(s.text, minPrefixedLen) {
		if start < resume {
			continue
		}
		if isWrittenSpace(s.text, start-1) {
			start++
		}
		run := s.text[start:end]
		if len(run) < minTokenLen && (lower.spans(run[1:]) || start > 0 && placeholderLen(s.text[start-1:]) > 0) {
			continue
		}
		// A run that carries on from a host name is a path, whatever it spells.
		if isBase64Secret(run) && (!dot.at(s.text, start-1) || !alnum.at(s.text, start-2)) {
			resume = s.hideToken(start, end)
			continue
		}
		for from, to := range tokenChar.runs(run) {
			resume = max(resume, s.inspectToken(start+from, start+to))
		}
	}
}

// inspectToken hides what is secret in one run of token characters, and
// returns the end of it.
func (s *scan) inspectToken(start, end int) int {
	token := s.text[start:end]
	if len(token) < minPrefixedLen {
		return start
	}
	for from, to := range wordChar.longRuns(token, len("A_KEY")) {
		if isSecretVariable(token[from:to]) {
			s.mark(start+from, start+to, asSecret)
		}
	}
	if at := providerKeyStart(token); at >= 0 {
		return s.hideToken(start+at, end)
	}
	if isRandomToken(token) && (containsKeyHex(token) || !s.isLabelledPublic(start, token)) {
		return s.hideToken(start, end)
	}
	return start
}

// hideToken hides a token with its padding and its other dotted parts, as a
// JWT has them.
func (s *scan) hideToken(start, end int) int {
	if hasAnySuffix(s.text[:start], "SG.", "ya29.", "hvs.", "hvb.") { // SendGrid, Google and Vault
		start = alnum.skipBack(s.text, start-1)
	}
	isJWT := strings.HasPrefix(s.text[start:], "eyJ")
	for {
		end += equals.skip(ahead(s.text, end, len("======")), 0)
		part := dot.skip(s.text, end)
		partEnd := tokenChar.skip(s.text, part)
		word := s.text[part:partEnd]
		if part == end || part-end > len("..") || word == "" ||
			isPlainWord(word) && len(word) < minTokenLen && (!isJWT || isCapitalised(word)) {
			s.mark(start, end, asSecret)
			return end
		}
		end = partEnd
	}
}

// isLabelledPublic reports whether the word before a random token says that
// it identifies something and unlocks nothing.
func (s *scan) isLabelledPublic(start int, token string) bool {
	const gap = blank | colon | equals | quote | symbol | slash
	switch s.wordBefore(start, gap) {
	case "checksum", "commit", "etag", "incident", "incidents", "ref", "reference", "request", "requestid", "trace",
		"traceid", "traceparent":
		return true
	case "account", "address", "contract", "mint", "solana", "wallet":
		return isSolanaAddress(token)
	case "id":
		near := behind(s.lower, start, len(`"correlation_id": "`))
		return strings.Contains(near, "request") || strings.Contains(near, "trace") ||
			strings.Contains(near, "correlation") || strings.Contains(near, "event") || strings.Contains(near, "incident")
	}
	return false
}

// isSecretToken judges a run of token characters by itself.
func isSecretToken(token string) bool {
	return len(token) >= minPrefixedLen && (providerKeyStart(token) >= 0 || isRandomToken(token))
}

// isRandomToken judges each piece between hyphens and underscores alone, which
// spares UUIDs, slugs and pod names, and then all together as base64url.
func isRandomToken(token string) bool {
	if len(token) < minTokenLen {
		return false
	}
	for start, end := range alnum.longRuns(token, minTokenLen) {
		if isRandomPiece(token[start:end]) {
			return true
		}
	}
	return !alnum.spans(token) && isBase64Like(token)
}

func isRandomPiece(piece string) bool {
	if hex := trimHexPrefix(piece); skipHex(hex, 0) == len(hex) {
		// Forty digits are a commit id or an Ethereum address.
		classes := classesIn(hex)
		return len(hex) == keyHexLen ||
			len(hex) >= md5HexLen && len(hex) != commitHexLen && classes.has(digit) && classes.has(letter)
	}
	return isStellar(piece, "S") || containsKeyHex(piece) ||
		hasRandomSpelling(piece, minTokenOddPairs) && !isWalletAddress(piece) && !isDescribedCommit(piece)
}

// isBase64Secret catches the standard base64 that "/" and "+" would otherwise
// cut into pieces too short to judge.
func isBase64Secret(run string) bool {
	if len(run) < minTokenLen {
		return false
	}
	classes := classesIn(run)
	return classes.has(slash|plus) && !classes.has(hyphen|underscore) && isBase64Like(run)
}

// isDescribedCommit reports the "g" and commit id that git describe prints.
func isDescribedCommit(piece string) bool {
	return len(piece) == 1+commitHexLen && piece[0] == 'g' && skipHex(piece, 1) == len(piece)
}

func trimHexPrefix(s string) string {
	if hasAnyPrefix(s, "0x", "0X") {
		return s[len("0x"):]
	}
	return s
}

// containsKeyHex reports 64 hexadecimal digits in a row, some of them decimal.
func containsKeyHex(s string) bool {
	for start := 0; start+keyHexLen <= len(s); {
		end := skipHex(s, start)
		if end-start >= keyHexLen && classesIn(s[start:end]).has(digit) && classesIn(s[start:end]).has(letter) {
			return true
		}
		start = end + 1
	}
	return false
}
