package redact

import "strings"

// maxFrameLen bounds the search for the end of one frame.
const maxFrameLen = 400

// dropAtFrames drops the frames of Node.js and Java, which start with "at" and
// are recognisable even when a log has joined them into one line.
func (s *scan) dropAtFrames() {
	lastEnd := -1
	for at := range occurrences(s.text, "at ") {
		if at < lastEnd {
			continue
		}
		start, apart := s.gapBefore(at)
		if start == at && at > 0 && !quote.at(s.text, at-1) {
			continue
		}
		body := at + len("at ")
		if size := frameLen(ahead(s.text, body, maxFrameLen), apart || start == lastEnd); size > 0 {
			lastEnd = body + size
			s.mark(start, lastEnd, drop)
		}
	}
}

// isAtFrame reports whether one such frame is all of a line's content, so that
// the line's prefix goes with it.
func isAtFrame(content string) bool {
	body, ok := strings.CutPrefix(content, "at ")
	return ok && frameLen(ahead(body, 0, maxFrameLen), true) == len(body)
}

// gapBefore returns the start of the indentation and the one line break before
// i, and whether they set i apart from a running sentence.
func (s *scan) gapBefore(i int) (start int, apart bool) {
	start = blank.skipBack(s.text, i)
	if strings.HasSuffix(s.text[:start], `\t`) {
		start -= len(`\t`)
	}
	for _, lineBreak := range [...]string{"\r\n", "\n", `\r\n`, `\n`} {
		if strings.HasSuffix(s.text[:start], lineBreak) {
			return start - len(lineBreak), true
		}
	}
	return start, start == 0 || i-start > 1
}

// frameLen measures the frame that s starts with, after its "at". Only a frame
// that stands apart may be a bare location: "the bug is at app.js:10:5" is prose.
func frameLen(s string, apart bool) int {
	start := 0
	for _, modifier := range [...]string{"async ", "new ", "get ", "set "} {
		if strings.HasPrefix(s[start:], modifier) {
			start += len(modifier)
		}
	}
	end := start
	for visible.at(s, end) && s[end] != '(' && s[end] != '"' && !strings.HasPrefix(s[end:], `\n `) {
		end++
	}
	name := s[start:end]
	if byteAt(s, end) == '(' {
		return javaFrameLen(s, end)
	}
	if apart && isScriptPosition(name) {
		return end
	}
	if strings.HasPrefix(s[end:], " [as ") {
		end = visible.skip(s, end+len(" [as "))
	}
	if !strings.HasPrefix(s[end:], " (") {
		return 0
	}
	location, ok := parenthesised(s[end+1:])
	if !ok || !isScriptPosition(location) && !isNativeLocation(location, apart) {
		return 0
	}
	return end + len(" ()") + len(location)
}

func javaFrameLen(s string, open int) int {
	location, ok := parenthesised(s[open:])
	file, _, _ := strings.Cut(location, ":")
	if !ok || !strings.Contains(s[:open], ".") || !hasAnySuffix(file,
		".java", ".kt", ".scala", ".groovy", ".clj", "Native Method", "Unknown Source", "<generated>") {
		return 0
	}
	end := open + len("()") + len(location)
	if hasAnyPrefix(s[end:], " ~[", " [") { // the jar, as Logback adds it
		if jar := s[end+1 : visible.skip(s, end+1)]; strings.Contains(jar, ":") && strings.Contains(jar, "]") {
			end += len(" ") + strings.IndexByte(jar, ']') + 1
		}
	}
	return end
}

// parenthesised returns what the parenthesis at the start of s encloses. Only
// the location of an eval holds further parentheses.
func parenthesised(s string) (inner string, ok bool) {
	isEval := strings.HasPrefix(s, "(eval at ")
	depth := 0
	for i := range len(s) {
		switch s[i] {
		case '\n':
			return "", false
		case '(':
			if depth++; depth > 1 && !isEval && !oneOf(s, i-1, "/") || depth > 3 {
				return "", false
			}
		case ')':
			if depth--; depth == 0 {
				return s[1:i], true
			}
		}
	}
	return "", false
}

func isNativeLocation(location string, apart bool) bool {
	return location == "<anonymous>" || apart && (location == "native" || strings.HasPrefix(location, "index "))
}

// isScriptPosition reports "file:line:column", which a time such as 10:30:15 is not.
func isScriptPosition(s string) bool {
	for range 2 { // the column, then the line
		start := digit.skipBack(s, len(s))
		if start == len(s) || !colon.at(s, start-1) {
			return false
		}
		s = s[:start-1]
	}
	return isScript(s)
}

func isScript(file string) bool {
	return hasAnySuffix(file, ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".tsx", ".vue", "<anonymous>") ||
		hasAnyPrefix(file, "node:", "/", "file://", "[eval]", "[stdin]", "REPL", "evalmachine.")
}
