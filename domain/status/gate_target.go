package status

import (
	"bytes"
	"encoding/hex"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"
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
func (t target) routes(yield func(r route, dotted bool) bool) {
	buffer := routeBuffers.Get().(*route)
	for _, how := range &readings {
		var found traits
		*buffer, found = how.appendRoute((*buffer)[:0], t)
		dotted := found.leadingDot && buffer.hasDotSegment()
		if !yield(*buffer, dotted) || (dotted && !yield(route(path.Clean(string(*buffer))), true)) || !found.ambiguous {
			break
		}
	}
	routeBuffers.Put(buffer)
}

// traits are what a target has that most do not, so that those take one pass.
type traits struct {
	// ambiguous reports that another reading may give another route.
	ambiguous bool
	// leadingDot reports a segment that starts with a dot.
	leadingDot bool
}

// plain has the lower case of each byte that no reading gives a meaning, and 0 for the others.
var plain = func() (table [256]byte) {
	for char := byte('!'); char < utf8.RuneSelf; char++ {
		if !strings.ContainsRune(`/\%;?#.`, rune(char)) {
			table[char] = byte(unicode.ToLower(rune(char)))
		}
	}
	return table
}()

// appendPlain appends the plain bytes that t starts with, and the single slashes
// before them, and returns how many there are. For most targets that is all.
func appendPlain(r route, t target) (route, int) {
	start := len(r)
	r = slices.Grow(r, len(t))
	out, i := r[start:][:len(t)], 0
	for ; i < len(t); i++ {
		if char := plain[t[i]]; char != 0 {
			out[i] = char
		} else if t[i] == '/' && i+1 < len(t) && plain[t[i+1]] != 0 {
			out[i] = '/'
		} else {
			break
		}
	}
	return r[:start+i], i
}

// appendRoute appends the route of a target.
func (how reading) appendRoute(r route, t target) (_ route, found traits) {
	i := 0
	if t != "" && t[0] == '/' {
		r, i = appendPlain(r, t)
	}
	atBoundary, inParameters, wide := i == 0, false, false
	for i < len(t) && t[i] != '?' && (t[i] != '#' || !how.likeBrowser) {
		char, size := t[i], 1
		if char == '%' {
			char, size = unescapeFirst(string(t[i:]))
		}
		found.ambiguous = found.ambiguous || size > 1 || char == '\\' || char == '#'
		i += size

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
			found.leadingDot = found.leadingDot || char == '.'
		}
		r, size = appendPlain(append(r, char), t[i:])
		i += size
	}
	if wide {
		r = bytes.ToLower(r)
	}
	return r, found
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
