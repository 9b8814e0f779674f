package status

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// A route is a path in the one form in which the gate compares paths: decoded,
// in lower case, with one slash before each segment, and without parameters.
type route []byte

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

// A suffixRule says which suffixes leave a segment its name. Both err towards refusing.
type suffixRule bool

const (
	// anySuffix is for what refuses: "/orders.php/7" may well be "/orders".
	anySuffix suffixRule = true
	// formatSuffix is for what exempts: "/status.json" is "/status", and "/status.update" is not.
	formatSuffix suffixRule = false
)

// startsWith reports whether the first segment is name, and returns the rest.
func (r route) startsWith(name string, rule suffixRule) (rest route, ok bool) {
	if len(r) <= len(name) || string(r[1:1+len(name)]) != name {
		return nil, false
	}
	rest = r[1+len(name):]
	switch {
	case len(rest) == 0 || rest[0] == '/':
		return rest, true
	case rule == anySuffix && rest[0] == '.':
		_, rest = rest.next()
		return rest, true
	default:
		return nil, isFormat(rest)
	}
}

func isFormat(suffix []byte) bool {
	switch string(suffix) {
	case ".json", ".xml", ".html", ".txt":
		return true
	default:
		return false
	}
}

// A pattern is a prefix of segments, with "*" for any one.
type pattern []string

func compilePatterns(paths []string) []pattern {
	patterns := make([]pattern, len(paths))
	for i, written := range paths {
		canonical, _ := reading{}.appendRoute(nil, target(written))
		patterns[i] = strings.FieldsFunc(string(canonical), func(char rune) bool { return char == '/' })
	}
	return patterns
}

// compileScopePatterns lets "/orders.json" also stand for "/orders". Exempt
// paths get no such help, or "/rpc/orders.list" would open "/rpc/orders.create".
func compileScopePatterns(paths []string) []pattern {
	all := slices.Clone(paths)
	for _, written := range paths {
		suffix := path.Ext(written)
		// Neither "/v1.2" nor "/.well-known" has a suffix.
		if strings.ContainsFunc(suffix, unicode.IsLetter) && suffix != path.Base(written) {
			all = append(all, strings.TrimSuffix(written, suffix))
		}
	}
	return compilePatterns(all)
}

func (p pattern) matches(r route, rule suffixRule) bool {
	for _, name := range p {
		ok := len(r) > 0
		if name == "*" {
			_, r = r.next()
		} else {
			r, ok = r.startsWith(name, rule)
		}
		if !ok {
			return false
		}
	}
	return true
}

func matchesAny(patterns []pattern, r route, rule suffixRule) bool {
	for _, p := range patterns {
		if p.matches(r, rule) {
			return true
		}
	}
	return false
}
