package redact

import "strings"

// A role is what a byte of Markdown source may be to a renderer. Text has none.
type role uint8

const (
	escapeMark role = 1 << iota // the backslash of an escape, or the ">" of a quotation
	edgeMark                    // opens or closes emphasis or a link at the edge of a word
	innerMark                   // does so inside a word, or opens or closes code
	linkTail                    // the address and title of a link, or its reference
	// The rest look like text here, but a renderer might pair them otherwise.
	looseMark
	looseUnderscore
	literalMark // formats nothing where it stands

	anyRole = ^role(0)
)

// markCharacters are those that formatting inside a line is made of.
const markCharacters = "\\`*~_[]!"

type span struct{ start, end int }

// An outline tells the formatting of Markdown source from its words. It is no
// parser, which applications that import this package would have to link: it
// follows CommonMark inside a line, knows little of blocks, and leaves the
// doubtful marks for [markMarkdown] to read both ways.
type outline struct {
	source string
	roles  []role
	// code is the content of fences and code spans, in order.
	code []span
	// pairs are marks that only make sense together.
	pairs [][]span
	// fences are the marks around blocks of code.
	fences []span
	// scripts are the marks and addresses of links that would run code.
	scripts []span
}

func readOutline(source string) *outline {
	o := &outline{source: source, roles: make([]role, len(source))}
	paragraph := 0
	for start := 0; start < len(source); {
		content := o.readPrefix(start)
		end := lineEnd(source, content)
		fence, opensFence := fenceAt(source, content, end)
		isItem := strings.Trim(source[start:content], "> \t") != ""
		if opensFence || isItem || content == end || oneOf(source, content, "#|") {
			o.readInline(paragraph, start)
			paragraph = content
		}
		if opensFence {
			end = o.readFenced(fence, end)
			paragraph = end
		}
		start = nextLine(source, end)
	}
	o.readInline(paragraph, len(source))
	o.noteLooseMarks()
	return o
}

func nextLine(source string, end int) int {
	if byteAt(source, end) == '\r' {
		end++
	}
	return min(end+1, len(source))
}

// readPrefix returns where the line at i goes on after the marks of quotations and lists.
func (o *outline) readPrefix(i int) int {
	for {
		i = blank.skip(o.source, i)
		switch size := bulletLen(o.source, i); {
		case byteAt(o.source, i) == '>':
			end := i + 1
			if blank.at(o.source, end) {
				end++
			}
			o.assign(span{i, end}, escapeMark)
			i = end
		case size > 0:
			i += size
		default:
			return i
		}
	}
}

// bulletLen measures the mark of a list item at i.
func bulletLen(source string, i int) int {
	end := digit.skip(source, i)
	isMark := end == i && oneOf(source, end, "-+*") || end > i && oneOf(source, end, ".)")
	if !isMark || visible.at(source, end+1) {
		return 0
	}
	return end + 1 - i
}

// fenceAt returns the fence that starts the content of a line.
func fenceAt(source string, start, lineEnd int) (fence span, ok bool) {
	if !oneOf(source, start, "`~") {
		return span{}, false
	}
	fence = runAt(source, start)
	return fence, fence.end-start >= len("```") && (source[start] == '~' || !strings.Contains(source[fence.end:lineEnd], "`"))
}

// runAt returns the run of the byte at start.
func runAt(source string, start int) span {
	end := start + 1
	for byteAt(source, end) == source[start] {
		end++
	}
	return span{start, end}
}

// readFenced reads the code after a fence whose line ends at start, and returns its end.
func (o *outline) readFenced(opening span, start int) (end int) {
	o.fences = append(o.fences, opening)
	o.assign(span{opening.start, start}, innerMark)
	for end = start; end < len(o.source); {
		line := nextLine(o.source, end)
		end = lineEnd(o.source, line)
		content := end - len(strings.TrimLeft(o.source[line:end], "> \t"))
		if !strings.HasPrefix(o.source[content:end], o.source[opening.start:opening.end]) {
			continue
		}
		if closing := runAt(o.source, content); endsLine(o.source, closing.end) {
			o.code = append(o.code, span{start, line})
			o.fences = append(o.fences, span{line - 1, closing.end})
			o.assign(closing, innerMark)
			return end
		}
	}
	o.code = append(o.code, span{start, end})
	return end
}

func (o *outline) noteLooseMarks() {
	for i := 0; i < len(o.source); i++ {
		if size := placeholderLen(o.source[i:]); size > 0 {
			i += size - 1
		} else if o.roles[i] == 0 && !alnum.at(o.source, i) && oneOf(o.source, i, markCharacters) {
			o.roles[i] = looseRole(o.source, i)
		}
	}
}

func looseRole(source string, i int) role {
	switch {
	case source[i] == '_' && alnum.at(source, i-1) && alnum.at(source, i+1):
		return literalMark
	case source[i] == '_':
		return looseUnderscore
	case source[i] == '\\' && (alnum|nonASCII).at(source, i+1), source[i] == '!' && byteAt(source, i+1) != '[':
		return literalMark
	}
	return looseMark
}

func (o *outline) assign(where span, r role) {
	for i := where.start; i < where.end; i++ {
		o.roles[i] |= r
	}
}
