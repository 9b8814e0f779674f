package status

import (
	"bytes"
	"encoding/hex"
	"strings"
	"unicode/utf8"
)

// A route is a path in the one form in which the gate compares paths: decoded,
// in lower case, with one slash before each segment, and without parameters.
// Servers differ in which spellings they take for the same path, so the gate
// takes them all for it.
type route []byte

// appendRoute appends the route of an escaped path, which may have a query.
func appendRoute(r route, target string) route {
	atBoundary, inParameters, wide := true, false, false
	for i := 0; i < len(target) && target[i] != '?'; i++ {
		char := target[i]
		// A broken escape stays as it is, where url.PathUnescape would give up on the whole path.
		if char == '%' && i+2 < len(target) {
			var decoded [1]byte
			if _, err := hex.Decode(decoded[:], []byte(target[i+1:i+3])); err == nil {
				char = decoded[0]
				i += 2
			}
		}
		switch {
		case char == '/' || char == '\\':
			atBoundary, inParameters = true, false
			continue
		case inParameters || char == ';' || char == '#':
			inParameters = true
			continue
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

// next splits off the first segment, which is empty only at the end.
func (r route) next() (segment []byte, rest route) {
	if len(r) == 0 {
		return nil, nil
	}
	end := 1
	for end < len(r) && r[end] != '/' {
		end++
	}
	return r[1:end], r[end:]
}

func (r route) hasDotSegment() bool {
	for segment, rest := r.next(); len(segment) > 0; segment, rest = rest.next() {
		if string(segment) == "." || string(segment) == ".." {
			return true
		}
	}
	return false
}

// withoutAPIPrefix drops an optional "api" and then an optional version.
func (r route) withoutAPIPrefix() route {
	if segment, rest := r.next(); string(segment) == "api" {
		r = rest
	}
	if segment, rest := r.next(); isVersion(segment) {
		r = rest
	}
	return r
}

func isVersion(segment []byte) bool {
	if len(segment) < 2 || segment[0] != 'v' {
		return false
	}
	for _, char := range segment[1:] {
		if char < '0' || char > '9' {
			return false
		}
	}
	return true
}

// startsWith reports whether the first segment is name, with or without a
// suffix such as ".json", and returns the rest.
func (r route) startsWith(name string) (rest route, ok bool) {
	if len(r) <= len(name) || string(r[1:1+len(name)]) != name {
		return nil, false
	}
	rest = r[1+len(name):]
	if len(rest) == 0 || rest[0] == '/' {
		return rest, true
	}
	// Only a last segment has a suffix: "/status.example/orders" is no status route.
	return nil, rest[0] == '.' && bytes.IndexByte(rest, '/') < 0
}

// A pattern is a prefix of segments, with "*" for any one.
type pattern []string

func compilePatterns(paths []string) []pattern {
	patterns := make([]pattern, len(paths))
	for i, path := range paths {
		patterns[i] = strings.FieldsFunc(string(appendRoute(nil, path)), func(char rune) bool { return char == '/' })
	}
	return patterns
}

func (p pattern) matches(r route) bool {
	for _, name := range p {
		ok := len(r) > 0
		if name == "*" {
			_, r = r.next()
		} else {
			r, ok = r.startsWith(name)
		}
		if !ok {
			return false
		}
	}
	return true
}

func matchesAny(patterns []pattern, r route) bool {
	for _, p := range patterns {
		if p.matches(r) {
			return true
		}
	}
	return false
}
