package config

import (
	"net/url"
	"strings"
	"unicode"
)

func readPaths(v value) []string {
	var patterns []string
	for _, entry := range v.list() {
		pattern, ok := entry.scalar("a path")
		if !ok {
			continue
		}
		if flaw := pathFlaw(pattern); flaw != "" {
			entry.report("%s %s", entry.written(), flaw)
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}

// pathFlaw says why pattern would not match what its author means, if it would
// not. A pattern that never matches leaves a paused route open without a sign.
func pathFlaw(pattern string) string {
	rest, rooted := strings.CutPrefix(pattern, "/")
	if !rooted {
		return "must start with /"
	}
	if strings.ContainsAny(rest, `?#;\`) || strings.ContainsFunc(rest, unicode.IsSpace) {
		return `must be a path alone, without spaces, ?, #, ; or \`
	}
	if strings.Contains(pattern, "//") {
		return "must not hold //"
	}
	if _, err := url.PathUnescape(rest); err != nil {
		return "has a % that is not followed by two hexadecimal digits"
	}
	for segment := range strings.SplitSeq(rest, "/") {
		switch {
		case segment == "." || segment == "..":
			return "must not hold a . or .. segment"
		case segment != "*" && strings.Contains(segment, "*"):
			return "may use * only for one whole segment; a path already covers all that is below it"
		case strings.HasPrefix(segment, ":") || strings.ContainsAny(segment, "{}<>"):
			return "names a parameter; write * for any one segment"
		}
	}
	return ""
}
