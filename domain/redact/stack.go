package redact

import "strings"

// A line is one line of text, ended by a line break or by one written out as
// `\n`, which is how a stack trace arrives inside a JSON log.
type line struct {
	start   int // of the break before it, which goes when the line goes
	first   int // after that break
	content int // after the indentation and any log prefix
	end     int
	indent  int // on both sides of the prefix
	margin  int // the width of a prefix of no known form, if one is assumed
}

func (s *scan) lineAt(start int) line {
	l := line{start: start, content: start}
	if byteAt(s.text, l.content) == '\r' {
		l.content++
	}
	if byteAt(s.text, l.content) == '\n' {
		l.content++
	} else if isWrittenBreak(s.text, l.content) {
		l.content += len(`\n`)
	}
	l.first = l.content
	l.skipIndent(s.text)
	l.end = l.content + lineLen(s.text[l.content:])
	if l.content < l.end {
		l.content += logPrefixLen(s.text[l.content:l.end])
		l.skipIndent(s.text[:l.end])
	}
	return l
}

func lineLen(text string) int {
	for i := range len(text) {
		if b := text[i]; b == '\n' || b == '\r' || b == '\\' && byteAt(text, i+1) == 'n' {
			return i
		}
	}
	return len(text)
}

// withMargin reads l anew, taking its first bytes for a prefix.
func (s *scan) withMargin(l line, margin int) line {
	if margin > 0 {
		l.margin, l.content, l.indent = margin, min(l.first+margin, l.end), 0
		l.skipIndent(s.text[:l.end])
	}
	return l
}

// skipIndent also skips a tab as JSON and syslog write it.
func (l *line) skipIndent(text string) {
	for ; ; l.indent++ {
		switch rest := text[l.content:]; {
		case blank.at(rest, 0):
			l.content++
		case strings.HasPrefix(rest, `\t`):
			l.content += len(`\t`)
		case strings.HasPrefix(rest, "#011"):
			l.content += len("#011")
		default:
			return
		}
	}
}

func (s *scan) contentOf(l line) string { return strings.TrimRight(s.text[l.content:l.end], " \t") }

// findStackFrames drops the frames of stack traces and keeps their messages.
func (s *scan) findStackFrames() {
	var previous line
	for at := 0; at < len(s.text); at = previous.end {
		previous = s.dropFramesFrom(s.lineAt(at), previous)
	}
	s.dropAtFrames()
}

// dropFramesFrom drops the frame that l is part of, if any, and returns the
// last line that it has dealt with.
func (s *scan) dropFramesFrom(l, previous line) line {
	if l.content == l.end {
		return l
	}
	content := s.contentOf(l)
	if size := goLocationLen(content); size > 0 {
		if isGoCall(s.contentOf(previous)) {
			s.mark(previous.start, l.content+size, drop)
		} else if l.indent > 0 || strings.Contains(content, " +0x") {
			s.mark(l.start, l.content+size, drop)
		}
		return l
	}
	switch {
	case isTraceFurniture(content), isAtFrame(content):
		s.mark(l.start, l.end, drop)
	case strings.HasSuffix(content, pythonHeading):
		s.mark(l.content+len(content)-len(pythonHeading), l.end, drop)
	case isPythonLocation(content):
		return s.dropPythonFrame(l)
	case isNodeLocation(content): // over the line of source that threw, and a caret
		source := s.lineAt(l.end)
		if caret := s.lineAt(source.end); caret.content < caret.end && strings.Trim(s.contentOf(caret), "^") == "" {
			s.mark(l.start, caret.end, drop)
			return caret
		}
	default:
		return s.dropFrameBehindMargin(l, previous)
	}
	return l
}

// dropFrameBehindMargin drops a frame whose prefix has no known form. Where its
// location is indented tells how wide the prefix of the lines around it is.
func (s *scan) dropFrameBehindMargin(l, previous line) line {
	text := s.text[l.first:l.end]
	if margin := strings.Index(text, `  File "`); margin > 0 && strings.Contains(text[margin:], ", in ") {
		if location := s.withMargin(l, margin); isPythonLocation(s.contentOf(location)) {
			return s.dropPythonFrame(location)
		}
	}
	if margin := strings.Index(text, "\t/"); margin > 0 && goLocationLen(text[margin+1:]) == len(text)-margin-1 {
		call := s.contentOf(s.withMargin(previous, margin))
		if isGoCall(call) && (strings.HasSuffix(call, ")") || strings.HasPrefix(call, "created by ")) {
			s.mark(previous.start, l.end, drop)
		}
	}
	return l
}

const pythonHeading = "Traceback (most recent call last):"

// isTraceFurniture reports the lines that only introduce or abridge frames.
func isTraceFurniture(content string) bool {
	if rest, ok := strings.CutPrefix(content, "goroutine "); ok {
		return digit.at(rest, 0) && strings.HasSuffix(rest, "]:")
	}
	if rest, ok := strings.CutPrefix(content, "... "); ok {
		count := digit.skip(rest, 0)
		return count > 0 && (rest[count:] == " more" ||
			hasAnyPrefix(rest[count:], " common frames omitted", " lines matching cause stack trace"))
	}
	return content == pythonHeading || strings.HasPrefix(content, "[Previous line repeated ")
}

// goLocationLen measures "/app/main.go:12 +0x1d" if that is all of the line, or
// all of it inside a JSON string.
func goLocationLen(content string) int {
	file, rest, ok := strings.Cut(content, ".go:")
	if !ok {
		file, rest, ok = strings.Cut(content, ".s:")
	}
	if !ok || !digit.at(rest, 0) || strings.Contains(file, " ") && !slash.at(file, 0) && !colon.at(file, 1) {
		return 0
	}
	end := digit.skip(rest, 0)
	for hasAnyPrefix(rest[end:], " +0x", " fp=0x", " sp=0x", " pc=0x") {
		end = (alnum | plus | equals).skip(rest, end+1)
	}
	if end < len(rest) && rest[end] != '"' {
		return 0
	}
	return len(content) - len(rest) + end
}

// isGoCall reports the line that Go prints above a location.
func isGoCall(content string) bool {
	function, _, _ := strings.Cut(content, "(")
	return strings.HasPrefix(content, "created by ") || function == "panic" ||
		strings.Contains(function, ".") && !classesIn(function).has(blank|quote)
}

func isPythonLocation(content string) bool {
	rest, ok := strings.CutPrefix(strings.TrimLeft(content, `| `), "File ")
	return ok && hasAnyPrefix(rest, `"`, `\"`) && strings.Contains(rest, `", line `)
}

// dropPythonFrame drops a location with the source that is indented under it.
func (s *scan) dropPythonFrame(location line) line {
	last := location
	for last.end < len(s.text) {
		next := s.withMargin(s.lineAt(last.end), location.margin)
		// Source may itself hold a `\n`, which is then no line break.
		isSameLine := s.text[next.start] == '\\' && s.text[location.start] != '\\' && last != location
		if next.indent <= location.indent && !isSameLine {
			break
		}
		last = next
	}
	s.mark(location.start, last.end, drop)
	return last
}

func isNodeLocation(content string) bool {
	file := digit.skipBack(content, len(content)) - 1
	return colon.at(content, file) && file < len(content)-1 && isScript(content[:file])
}
