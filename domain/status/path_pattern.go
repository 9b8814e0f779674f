package status

import (
	"errors"
	"net/url"
	"strings"
	"unicode"
)

// CheckPathPattern refuses a scope's or an exempt path that would not match what
// its author means, as one that never matches leaves a paused route open
// without a sign. The error is worded to follow the pattern, which it omits.
func CheckPathPattern(written string) error {
	rest, rooted := strings.CutPrefix(written, "/")
	if !rooted {
		return errors.New("must start with /")
	}
	if strings.ContainsAny(rest, `?#;\`) || strings.ContainsFunc(rest, unicode.IsSpace) {
		return errors.New(`must be a path alone, without spaces, ?, #, ; or \`)
	}
	if strings.Contains(written, "//") {
		return errors.New("must not hold //")
	}
	if _, err := url.PathUnescape(rest); err != nil {
		return errors.New("has a % that is not followed by two hexadecimal digits")
	}
	for segment := range strings.SplitSeq(rest, "/") {
		switch {
		case segment == "." || segment == "..":
			return errors.New("must not hold a . or .. segment")
		case segment != "*" && strings.Contains(segment, "*"):
			return errors.New("may use * only for one whole segment; a path already covers all that is below it")
		case strings.HasPrefix(segment, ":") || strings.ContainsAny(segment, "{}<>[]"):
			return errors.New("names a parameter; write * for any one segment")
		}
	}
	return nil
}
