package status

import (
	"bytes"
	"encoding/hex"
	"path"
	"strings"
	"sync"
	"unicode/utf8"
)

// A target is a path as a client sent it: escaped, with or without a query.
type target string

// A reading is one way in which servers split a target into segments. The gate
// cannot know the application's, so it refuses what any reading would refuse.
type reading struct {
	// splitsFirst keeps an escaped delimiter, such as %2F, inside its segment.
	splitsFirst bool
	// likeBrowser takes a backslash for a slash, and # for the end of the path.
	likeBrowser bool
}

var readings = [...]reading{{}, {splitsFirst: true}, {likeBrowser: true}, {splitsFirst: true, likeBrowser: true}}

// routeBuffers lets a path of any length be judged without allocating.
var routeBuffers = sync.Pool{New: func() any { return new(route) }}

// routes yields each route that the target may mean, one with dot segments both
// before and after they are resolved. A route is valid until the next is yielded.
func (t target) routes(yield func(route) bool) {
	escaped, _, _ := strings.Cut(string(t), "?")
	distinct := readings[:1]
	if strings.ContainsAny(escaped, `%\#`) {
		distinct = readings[:]
	}

	buffer := routeBuffers.Get().(*route)
	defer routeBuffers.Put(buffer)
	for _, how := range distinct {
		*buffer = how.appendRoute((*buffer)[:0], escaped)
		if !yield(*buffer) || (buffer.hasDotSegment() && !yield(route(path.Clean(string(*buffer))))) {
			return
		}
	}
}

// appendRoute appends the route of an escaped path.
func (how reading) appendRoute(r route, escaped string) route {
	if how.likeBrowser {
		escaped, _, _ = strings.Cut(escaped, "#")
	}
	atBoundary, inParameters, wide := true, false, false
	for escaped != "" {
		char, size := unescapeFirst(escaped)
		escaped = escaped[size:]
		delimits := size == 1 || !how.splitsFirst
		switch {
		case delimits && (char == '/' || (char == '\\' && how.likeBrowser)):
			atBoundary, inParameters = true, false
			continue
		case inParameters || (delimits && char == ';'):
			inParameters = true
			continue
		case char == '/':
			// In a route, a slash always starts a segment.
			char = 0
		case 'A' <= char && char <= 'Z':
			char += 'a' - 'A'
		case char >= utf8.RuneSelf:
			wide = true
		}
		if atBoundary {
			r, atBoundary = append(r, '/'), false
		}
		r = append(r, char)
	}
	if wide {
		return bytes.ToLower(r)
	}
	return r
}

// unescapeFirst returns the first byte and the length of its spelling. A broken
// escape stays as it is, where url.PathUnescape would give up on the whole path.
func unescapeFirst(escaped string) (char byte, size int) {
	if escaped[0] == '%' && len(escaped) >= 3 {
		var decoded [1]byte
		if _, err := hex.Decode(decoded[:], []byte(escaped[1:3])); err == nil {
			return decoded[0], 3
		}
	}
	return escaped[0], 1
}
