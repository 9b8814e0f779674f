package redact

import "strings"

const (
	pemBegin = "-----BEGIN "
	pemEnd   = "-----END "
)

// findPrivateKeys hides PEM private keys, also those that lack either end.
func (s *scan) findPrivateKeys() {
	for start := range occurrences(s.text, pemBegin) {
		if body, ok := privateKeyMarkerEnd(s.text, start+len(pemBegin)); ok {
			s.mark(start, keyEnd(s.text, body), asSecret)
		}
	}
	for start := range occurrences(s.text, pemEnd) {
		if end, ok := privateKeyMarkerEnd(s.text, start+len(pemEnd)); ok {
			s.mark(keyBodyStart(s.text, start), end, asSecret)
		}
	}
}

// privateKeyMarkerEnd returns the end of a marker whose label starts at i.
func privateKeyMarkerEnd(text string, i int) (end int, ok bool) {
	const label, maxLabelLen = "PRIVATE KEY", 40
	kind, _, ok := strings.Cut(ahead(text, i, maxLabelLen), label)
	if !ok || classesIn(kind)&^(upper|digit|blank) != 0 {
		return i, false
	}
	end = i + len(kind) + len(label)
	if strings.HasPrefix(text[end:], " BLOCK") {
		end += len(" BLOCK")
	}
	return end + hyphen.skip(ahead(text, end, len("-----")), 0), true
}

// keyEnd returns the end of the key whose body starts at body: its END marker,
// or, if it was cut short, the last of its base64.
func keyEnd(text string, body int) int {
	if size := strings.Index(text[body:], "-----"); size >= 0 && strings.HasPrefix(text[body+size:], pemEnd) {
		if end, ok := privateKeyMarkerEnd(text, body+size+len(pemEnd)); ok {
			return end
		}
	}
	for end := body; ; {
		start := end
		for space.at(text, start) || byteAt(text, start) == '>' || isWrittenBreak(text, start) {
			if start++; text[start-1] == '\\' {
				start++
			}
		}
		next := (base64Char | equals).skip(text, start)
		switch {
		case hasAnyPrefix(text[start:], "Proc-Type: ", "DEK-Info: "):
			next = (tokenChar | blank | colon).skip(text, start)
			if byteAt(text, next) == ',' {
				next = alnum.skip(text, next+1)
			}
		case !isKeyLine(text[start:next]):
			return end
		}
		end = next
	}
}

// keyBodyStart returns the start of the base64 lines that end at marker.
func keyBodyStart(text string, marker int) int {
	for start := marker; ; {
		end := space.skipBack(text, start)
		if isWrittenBreak(text, end-len(`\n`)) {
			end -= len(`\n`)
		}
		line := (base64Char | equals).skipBack(text, end)
		if isWrittenBreak(text, line-1) && line < end {
			line++
		}
		if !isKeyLine(text[line:end]) {
			return start
		}
		start = line
	}
}

// isKeyLine tells a line of base64, or a stump of one, from the next word.
func isKeyLine(s string) bool {
	return len(s) >= minTokenLen || s != "" && !lower.spans(s) && !isCapitalised(s) && !digit.spans(s)
}
