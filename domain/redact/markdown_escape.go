package redact

import "strings"

// Markdown returns the source that shows as the text. It escapes only what
// would be read as formatting, and drops indentation, which a page does not show.
func (t Text) Markdown() Markdown {
	var source strings.Builder
	for line := range strings.Lines(t.redacted) {
		line = line[blank.skip(line, 0):]
		if mark := blockMarkAt(line); mark >= 0 {
			source.WriteString(line[:mark] + `\` + line[mark:mark+1])
			line = line[mark+1:]
		}
		source.WriteString(escapeMarks(line, true))
	}
	return Markdown{Text{source.String()}}
}

// blockMarkAt returns the position of the character that would make a line
// more than a paragraph's, or -1.
func blockMarkAt(line string) int {
	isRule := oneOf(line, 0, "-=:|") && strings.Trim(line, "-=:| \t\r\n") == ""
	if isRule || oneOf(line, 0, "#>") {
		return 0
	}
	return bulletLen(line, 0) - 1
}

// escapeMarks escapes the formatting inside a line. With spareAddresses, URLs
// that a renderer takes as they stand are left alone.
func escapeMarks(line string, spareAddresses bool) string {
	var out strings.Builder
	for i := 0; i < len(line); {
		size := placeholderLen(line[i:])
		if size == 0 && spareAddresses && !visible.at(line, i-1) {
			size = simpleURLLen(line[i:])
		}
		if size == 0 && oneOf(line, i, markCharacters) && line[i] != '!' && looseRole(line, i) != literalMark {
			out.WriteByte('\\')
		}
		size = max(size, 1)
		out.WriteString(line[i : i+size])
		i += size
	}
	return out.String()
}

// simpleURLLen measures the URL that s starts with, up to its last letter or digit.
func simpleURLLen(s string) int {
	if !hasAnyPrefix(s, "http://", "https://") {
		return 0
	}
	host := strings.Index(s, "://") + len("://")
	end := (alnum | hyphen | dot).skip(s, host)
	if !strings.Contains(s[host:end], ".") || !lower.at(s, end-1) || !slash.at(s, end) {
		return 0
	}
	for (nameChar|slash|plus|colon|equals).at(s, end) || oneOf(s, end, "~?#&%") {
		end++
	}
	return (^alnum).skipBack(s, end)
}
