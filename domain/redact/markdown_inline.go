package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxParentheses is how deep they nest in a link's address. The limit keeps reading linear.
const maxParentheses = 32

// An inline reads the formatting of one paragraph.
type inline struct {
	*outline
	text     string // the source up to the paragraph's end
	closers  map[int]span
	openers  [len(emphasisMarks)][]span
	brackets []span
}

const emphasisMarks = "*_~"

func (o *outline) readInline(start, end int) {
	in := inline{outline: o, text: o.source[:end]}
	for i := start; i < end; {
		switch in.text[i] {
		case '\\':
			i = in.readEscape(i)
		case '`':
			i = in.readCode(i)
		case '*', '_', '~':
			i = in.readEmphasis(runAt(in.text, i))
		case '[':
			i = in.openLink(i)
		case ']':
			i = in.closeLink(i)
		default:
			i++
		}
	}
}

// isEscapable reports ASCII punctuation and the end of a line.
func isEscapable(text string, i int) bool { return (^(alnum | blank | nonASCII)).at(text, i) }

func (in *inline) readEscape(i int) int {
	if !isEscapable(in.text, i+1) || placeholderLen(in.text[i+1:]) > 0 {
		return i + 1
	}
	in.roles[i] |= escapeMark
	return i + len(`\*`)
}

func (in *inline) readCode(start int) int {
	if in.closers == nil {
		in.closers = pairBackticks(in.text, start)
	}
	opening := runAt(in.text, start)
	closing, ok := in.closers[start]
	if !ok {
		return opening.end
	}
	if closing.start-opening.end > len("  ") && space.at(in.text, opening.end) && space.at(in.text, closing.start-1) {
		opening.end, closing.start = opening.end+1, closing.start-1 // padding, which is not shown
	}
	in.code = append(in.code, span{opening.end, closing.start})
	in.pair(innerMark, opening, closing)
	return closing.end
}

// pairBackticks returns, by the start of each run of backticks, the next run that is as long.
func pairBackticks(text string, start int) map[int]span {
	next, latest := make(map[int]span), make(map[int]int)
	for i := start; i < len(text); i++ {
		if text[i] != '`' {
			continue
		}
		run := runAt(text, i)
		if before, ok := latest[run.end-i]; ok {
			next[before] = run
		}
		latest[run.end-i], i = i, run.end
	}
	return next
}

func (in *inline) readEmphasis(run span) int {
	before, _ := utf8.DecodeLastRuneInString(in.text[:run.start])
	after, _ := utf8.DecodeRuneInString(in.text[run.end:])
	opens, closes := flanks(after, before), flanks(before, after)
	if in.text[run.start] == '_' {
		opens, closes = opens && !isWordRune(before), closes && !isWordRune(after)
	}
	openers := &in.openers[strings.IndexByte(emphasisMarks, in.text[run.start])]
	for closes && run.start < run.end && len(*openers) > 0 {
		opener := &(*openers)[len(*openers)-1]
		size := min(opener.end-opener.start, run.end-run.start)
		in.pair(in.roleAround(opener.start, run.end), span{opener.end - size, opener.end}, span{run.start, run.start + size})
		opener.end, run.start = opener.end-size, run.start+size
		if opener.start == opener.end {
			*openers = (*openers)[:len(*openers)-1]
		}
	}
	if opens && run.start < run.end {
		*openers = append(*openers, run)
	}
	return run.end
}

// flanks reports whether a mark between these runes can hold on to the inner one.
func flanks(inner, outer rune) bool {
	return inner != utf8.RuneError && !unicode.IsSpace(inner) && (isWordRune(inner) || !isWordRune(outer))
}

func isWordRune(r rune) bool {
	return !unicode.IsSpace(r) && !unicode.IsPunct(r) && !unicode.IsSymbol(r)
}

// roleAround returns the role of marks that begin at start and finish at end.
func (in *inline) roleAround(start, end int) role {
	if alnum.at(in.text, start-1) || alnum.at(in.text, end) {
		return innerMark
	}
	return edgeMark
}

func (in *inline) pair(r role, opening, closing span) {
	in.assign(opening, r)
	in.assign(closing, r)
	in.pairs = append(in.pairs, []span{opening, closing})
}

func (in *inline) openLink(i int) int {
	if size := placeholderLen(in.text[i:]); size > 0 {
		return i + size
	}
	opening := span{i, i + 1}
	if byteAt(in.text, i-1) == '!' && byteAt(in.text, i-2) != '\\' {
		opening.start--
	}
	in.brackets = append(in.brackets, opening)
	return i + 1
}

func (in *inline) closeLink(i int) int {
	if len(in.brackets) == 0 {
		return i + 1
	}
	opening := in.brackets[len(in.brackets)-1]
	in.brackets = in.brackets[:len(in.brackets)-1]
	end, ok := linkTailEnd(in.text, i+1)
	if !ok {
		return i + 1
	}
	r := in.roleAround(opening.start, end)
	in.assign(opening, r)
	in.assign(span{i, i + 1}, r)
	in.assign(span{i + 1, end}, linkTail)
	for at := i + 1; at < end; at++ {
		if in.text[at] == '\\' {
			at = in.readEscape(at) - 1
		}
	}
	if isScriptAddress(in.text[i+len("](") : end]) {
		in.scripts = append(in.scripts, opening, span{i, end})
	}
	in.pairs = append(in.pairs, []span{opening, {i, i + len("](")}, {end - 1, end}})
	return end
}

// linkTailEnd returns the end of the `(address "title")` or the "[reference]" at start.
func linkTailEnd(text string, start int) (end int, ok bool) {
	if byteAt(text, start) == '[' && placeholderLen(text[start:]) == 0 {
		end = skipUntil(text, start+1, "[]")
		return end + 1, byteAt(text, end) == ']' && byteAt(text, end+1) != '('
	}
	if byteAt(text, start) != '(' {
		return start, false
	}
	end = space.skip(text, addressEnd(text, space.skip(text, start+1)))
	if oneOf(text, end, `"'(`) && space.at(text, end-1) {
		stops := text[end : end+1]
		if stops == "(" {
			stops = "()"
		}
		end = space.skip(text, skipUntil(text, end+1, stops)+1)
	}
	return end + 1, byteAt(text, end) == ')'
}

func addressEnd(text string, i int) int {
	if byteAt(text, i) == '<' {
		return skipUntil(text, i+1, "<>\n") + 1
	}
	for depth := 0; depth <= maxParentheses; i++ {
		switch i = skipUntil(text, i, "() \t\r\n"); {
		case byteAt(text, i) == '(':
			depth++
		case byteAt(text, i) == ')' && depth > 0:
			depth--
		default:
			return i
		}
	}
	return len(text)
}

// skipUntil returns the position of the next byte of stops that is not escaped.
func skipUntil(text string, i int, stops string) int {
	for ; i < len(text) && !oneOf(text, i, stops); i++ {
		if text[i] == '\\' && visible.at(text, i+1) {
			i++
		}
	}
	return i
}

func isScriptAddress(address string) bool {
	address = strings.TrimLeft(address, "< \t\r\n")
	return hasAnyPrefix(lowerASCII(ahead(address, 0, len("javascript:"))), "javascript:", "vbscript:", "data:")
}
