package redact

import "strings"

type sqlKind uint8

const (
	sqlOther   sqlKind = iota // no part of a statement
	sqlName                   // an identifier, perhaps qualified
	sqlLiteral                // a number, a string or a quoted identifier
	sqlMarker                 // a bind parameter
	sqlStar                   // all columns, or a product
	sqlOperator
	sqlComma
	sqlOpen
	sqlClose
	sqlSemicolon
	sqlKeyword // one that prose seldom has at this point
	sqlJoiner  // a keyword that prose has too: "and", "on", "with"
	sqlSuffix  // a keyword that may end a statement: "desc"
)

type sqlToken struct {
	start, end int
	word       string // in lower case
	kind       sqlKind
	// afterGap is set after an empty line.
	afterGap bool
}

// isString reports a quoted token, perhaps after a letter: E'…'.
func (t sqlToken) isString() bool { return quote.at(t.word, 0) || quote.at(t.word, 1) }

// sqlTokenAt returns the first token at or after i. It is empty at the end of the text.
func (s *scan) sqlTokenAt(i int) sqlToken {
	start, afterGap := skipSQLSpace(s.text, i)
	kind, end := sqlOther, start
	switch {
	case start == len(s.text):
	case wordChar.at(s.text, start):
		kind, end = s.readSQLWord(start)
	case startsSQLString(s.text, start):
		kind, end = sqlLiteral, qualifiedEnd(s.text, sqlStringEnd(s.text, start))
	default:
		kind, end = readSQLSymbol(s.text, start)
	}
	return sqlToken{kind: kind, start: start, end: end, word: s.lower[start:end], afterGap: afterGap}
}

func (s *scan) readSQLWord(start int) (kind sqlKind, end int) {
	end = wordChar.skip(s.text, start)
	switch {
	case digit.at(s.text, start):
		return sqlLiteral, qualifiedEnd(s.text, end)
	case end == start+1 && byteAt(s.text, end) == '\'' && oneOf(s.text, start, "BENXe"): // E'…'
		return sqlLiteral, sqlStringEnd(s.text, end)
	case qualifiedEnd(s.text, end) > end:
		return sqlName, qualifiedEnd(s.text, end)
	}
	return sqlKindOf(s.lower[start:end]), end
}

func readSQLSymbol(text string, start int) (kind sqlKind, end int) {
	end = start + 1
	switch text[start] {
	case ',':
		return sqlComma, end
	case ';':
		return sqlSemicolon, end
	case '(':
		return sqlOpen, end
	case ')', ']':
		return sqlClose, end
	case '[':
		if name := tokenChar.skip(text, end); byteAt(text, name) == ']' { // [dbo].[users]
			return sqlLiteral, qualifiedEnd(text, name+1)
		}
		return sqlOpen, end
	case '*':
		if byteAt(text, end) != '*' && !letter.at(text, end) { // which would be Markdown
			return sqlStar, end
		}
	case '?', '$', ':', '@', '%':
		if text[start] == '@' && quote.at(text, end) { // 'user'@'host'
			return sqlOperator, end
		}
		if !wordChar.at(text, start-1) && (text[start] == '?' || wordChar.at(text, end)) {
			return sqlMarker, wordChar.skip(text, end)
		}
	}
	switch rest := text[start:]; {
	case strings.HasPrefix(rest, "..."): // where a log cut it short
		return sqlLiteral, start + len("...")
	case oneOf(rest, 0, "=<>+-/%|&~"), hasAnyPrefix(rest, "::", "!=", "!~", "@>", "@@", "#>"):
		if colon.at(rest, 0) {
			end++
		}
		for oneOf(text, end, "=<>|&~@") {
			end++
		}
		return sqlOperator, end
	}
	return sqlOther, end
}

// skipSQLSpace skips blank space, also as JSON writes it, and short comments.
func skipSQLSpace(text string, i int) (end int, gap bool) {
	const maxCommentLen = 200
	for breaks, comments := 0, 0; ; {
		size := 0
		switch b := byteAt(text, i); {
		case space.at(text, i):
			if size = 1; b == '\n' {
				breaks++
			}
		case isWrittenSpace(text, i):
			size = len(`\n`)
		case comments < 3 && b == '-' && byteAt(text, i+1) == '-':
			size = strings.IndexByte(ahead(text, i, maxCommentLen), '\n') + 1
			comments++
		case comments < 3 && b == '/' && byteAt(text, i+1) == '*':
			if before, _, ok := strings.Cut(ahead(text, i, maxCommentLen), "*/"); ok {
				size = len(before) + len("*/")
			}
			comments++
		}
		if size == 0 {
			return i, breaks > 1
		}
		i += size
	}
}

// startsSQLString tells an opening quote from an apostrophe, and from the quote
// that closes a string around the whole statement.
func startsSQLString(text string, i int) bool {
	if byteAt(text, i) == '\\' {
		return quote.at(text, i+1) && !wordChar.at(text, i-1)
	}
	return quote.at(text, i) && !(wordChar|quote).at(text, i-1) && byteAt(text, i-1) != ')'
}

// sqlStringEnd returns the end of the string that opens at i, or of its line if
// it is never closed.
func sqlStringEnd(text string, i int) int {
	delimiter := text[i : i+1]
	if delimiter == `\` {
		delimiter = text[i : i+len(`\"`)]
	}
	for end := i + len(delimiter); end < len(text); end++ {
		if strings.HasPrefix(text[end:], delimiter) {
			if end += len(delimiter); !strings.HasPrefix(text[end:], delimiter) {
				return end
			}
		} else if text[end] == '\\' {
			end++
		}
	}
	return lineEnd(text, i)
}

// qualifiedEnd returns the end of the parts that follow i: .name, ."name" or .*
func qualifiedEnd(text string, i int) int {
	const delimiters = "\"`[]\\"
	for dot.at(text, i) {
		if byteAt(text, i+1) == '*' {
			return i + len(".*")
		}
		opening := len(ahead(text, i+1, 2)) - len(strings.TrimLeft(ahead(text, i+1, 2), delimiters))
		end := wordChar.skip(text, i+1+opening)
		if end == i+1+opening {
			break // a full stop
		}
		for ; opening > 0 && oneOf(text, end, delimiters); opening-- {
			end++
		}
		i = end
	}
	return i
}
