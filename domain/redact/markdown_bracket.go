package redact

import "strings"

// defuseOutsideCode is [defuseBrackets] for Markdown. An autolink stays a link,
// and code is left to [encodeBrackets].
func defuseOutsideCode(source string) string {
	if !strings.Contains(source, "<") {
		return source
	}
	var out strings.Builder
	kept := 0
	for _, code := range readOutline(source).code {
		out.WriteString(defuseBrackets(spellOutAutolinks(source[kept:code.start])))
		out.WriteString(source[code.start:code.end])
		kept = code.end
	}
	out.WriteString(defuseBrackets(spellOutAutolinks(source[kept:])))
	return out.String()
}

// spellOutAutolinks rewrites as "[address](address)" each "<address>" whose
// ends would be unclear without its brackets.
func spellOutAutolinks(source string) string {
	var out strings.Builder
	kept := 0
	for at := range occurrences(source, "<http") {
		address := bracketedAddress(source[at+1:])
		end := at + len(address) + len("<>")
		isDestination := strings.HasSuffix(source[:at], "](") || strings.HasSuffix(source[:at], "]: ")
		if address == "" || isDestination || standsApart(source, at, end) {
			continue
		}
		out.WriteString(source[kept:at])
		out.WriteString("[" + escapeMarks(address, false) + "](" + addressEscaper.Replace(address) + ")")
		kept = end
	}
	return out.String() + source[kept:]
}

func standsApart(source string, start, end int) bool {
	after := end
	if oneOf(source, after, ".,") {
		after++
	}
	return !visible.at(source, start-1) && !visible.at(source, after) && (alnum|slash).at(source, end-len("/>")) &&
		classesIn(source[start:end])&(nonASCII|quote) == 0
}

// encodeBrackets hides each "<" that is left before a letter, which is one in code.
func encodeBrackets(source string) string {
	var out strings.Builder
	kept := 0
	for at := range occurrences(source, "<") {
		if opensTag(source, at) {
			out.WriteString(source[kept:at])
			out.WriteString(CodeBracket)
			kept = at + 1
		}
	}
	return out.String() + source[kept:]
}
