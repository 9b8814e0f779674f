package redact

// The least number of odd pairs that marks a long token as random by itself,
// and a word that stands where a secret is expected.
const (
	minTokenOddPairs = 7
	minWordOddPairs  = 3
)

// hasRandomSpelling reports whether enough neighbouring characters of s form
// pairs that words and identifiers seldom have. Entropy cannot tell the two
// apart at these lengths; but about two thirds of the pairs of a random token
// are odd, and a tenth of those of "AbstractSingletonProxyFactoryBean".
func hasRandomSpelling(s string, minOdd int) bool {
	const minOddPercent = 36
	odd, pairs := 0, 0
	for i := 1; i < len(s); i++ {
		left, right := classOf[s[i-1]], classOf[s[i]]
		if !left.has(alnum) || !right.has(alnum) || left|right == digit {
			continue
		}
		pairs++
		switch {
		case (left | right).has(digit):
			odd++
		case right == upper && startsWord(s, i):
		case left == lower && right == upper, !follows(s[i-1], s[i]):
			odd++
		}
	}
	return odd >= minOdd && odd*100 >= pairs*minOddPercent
}

// startsWord reports whether the capital at i starts a word of a camelCase name.
func startsWord(s string, i int) bool {
	return lower.at(s, i+1) && lower.at(s, i+2) && follows(s[i], s[i+1]) && follows(s[i+1], s[i+2])
}

// follows reports whether the letter b commonly follows the letter a in the
// languages that are written in ASCII.
func follows(a, b byte) bool {
	const caseBit = 'a' - 'A'
	return commonPairs[(a|caseBit)-'a']&(1<<((b|caseBit)-'a')) != 0
}

// commonPairs holds, for each letter, a bit for each letter that may follow it.
var commonPairs = func() (bits [26]uint32) {
	for first, followers := range [...]string{
		"abcdfghiklmnprstuvwxy",   // a
		"aeilorsuy",               // b
		"acehiklortuy",            // c
		"adeiorsuy",               // d
		"abcdefghiklmnpqrstuvwxy", // e
		"aefilortu",               // f
		"aeghilnorsu",             // g
		"aeilortu",                // h
		"abcdefgjklmnoprstvz",     // i
		"aeo",                     // j
		"aeikostu",                // k
		"adeilostuy",              // l
		"abeimopsu",               // m
		"acdefgiknostuvy",         // n
		"abcdfgiklmnoprstuvw",     // o
		"aehiloprstu",             // p
		"u",                       // q
		"abcdefgiklmnorstuvy",     // r
		"acehiklopstuy",           // s
		"acehiloprstuyz",          // t
		"abcdefgiklmnprstu",       // u
		"aeio",                    // v
		"aehiors",                 // w
		"ept",                     // x
		"nps",                     // y
		"aeiu",                    // z
	} {
		for _, second := range followers {
			bits[first] |= 1 << (second - 'a')
		}
	}
	return bits
}()

// isBase64Like reports whether s, separators and all, is one random string.
// Paths and slugs have shorter pieces, and each piece keeps to one case.
func isBase64Like(s string) bool {
	const minMeanPieceLen, minCaseChanges, minIDLen = 4, 2, 10
	for start, end := range alnum.runs(s) {
		if end-start >= minIDLen && skipHex(s, start) == end {
			return false // a name with a UUID or a commit id in it
		}
	}
	separators, caseChanges := 0, 0
	for i := range len(s) {
		if !alnum.at(s, i) {
			separators++
		} else if upper.at(s, i) && (lower.at(s, i-1) || digit.at(s, i-1) && lower.at(s, i-2)) {
			caseChanges++
		}
	}
	return separators*minMeanPieceLen < len(s) && caseChanges >= minCaseChanges && hasRandomSpelling(s, minTokenOddPairs)
}
