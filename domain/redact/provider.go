package redact

import "strings"

// providerKeyStart returns where a key with a well-known prefix starts in a run
// of token characters, or -1.
func providerKeyStart(token string) int {
	for start, end := range alnum.runs(token) {
		if isUnseparatedKey(token[start:], end-start) || end < len(token) && isKeyAfter(token[start:end+1], token[end+1:]) {
			return start
		}
	}
	return -1
}

// isUnseparatedKey knows the keys whose prefix runs straight into their body.
// The first size bytes of key are letters and digits.
func isUnseparatedKey(key string, size int) bool {
	const awsKeyIDLen, minJWTHeaderLen = 20, 10
	switch ahead(key, 0, len("AKIA")) {
	case "AKIA", "ASIA", "ABIA", "ACCA":
		return size >= awsKeyIDLen-4 && (upper | digit).spans(key[:size])
	case "AIza":
		return len(key) >= minTokenLen
	}
	return strings.HasPrefix(key, "eyJ") && size >= minJWTHeaderLen
}

// isKeyAfter reports whether body is a key's, given a prefix with its separator.
func isKeyAfter(prefix, body string) bool {
	const minBodyLen = 8
	switch prefix {
	case "sk_", "pk_", "rk_", "sk-":
		if hasAnyPrefix(body, "live_", "test_", "proj-", "ant-") {
			return alnum.at(body, len("live_"))
		}
		return hasKeyPiece(body) // and is no "sk-learn" or "pk_orders"
	case "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "glpat-", "glrt-", "gldt-", "glptt-", "glsa_", "xoxa-", "xoxb-",
		"xoxc-", "xoxd-", "xoxe-", "xoxp-", "xoxr-", "xoxs-", "xapp-", "whsec_", "shpat_", "shpca_", "shppa_",
		"shpss_", "sq0atp-", "sq0csp-", "GOCSPX-", "xkeysib-", "PMAK-", "NRAK-", "sntrys_", "sntryu_":
		return len(body) >= minBodyLen
	case "github_":
		return strings.HasPrefix(body, "pat_") && len(body) >= minTokenLen
	case "dckr_", "dop_", "doo_", "gsk_", "hf_", "lin_", "npm_", "ntn_", "pscale_", "pypi-", "rzp_", "sbp_", "xai-":
		return len(body) >= minTokenLen && hasKeyPiece(body)
	case "portal_":
		const minRandomLen = 26
		kind := lower.skip(body, 0)
		return kind > 0 && underscore.at(body, kind) && alnum.skip(body, kind+1)-(kind+1) >= minRandomLen
	}
	return false
}

// hasKeyPiece reports whether body begins with something other than words and
// small numbers.
func hasKeyPiece(body string) bool {
	const reach, minMixedLen, minDigitsLen, minLettersLen = 40, 6, 9, 16
	body = ahead(body, 0, reach)
	for start, end := range alnum.runs(body) {
		switch piece := body[start:end]; {
		case len(piece) < minMixedLen:
		case digit.spans(piece):
			if len(piece) >= minDigitsLen {
				return true
			}
		case len(piece) >= minLettersLen, !isPlainWord(piece), hasRandomSpelling(piece, minWordOddPairs):
			return true
		}
	}
	return false
}
