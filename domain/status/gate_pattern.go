package status

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// A pattern is a prefix of segments, with "*" for any one.
type pattern []string

func parsePattern(written string) pattern {
	r := spareRoutes.Get().(*route)
	defer spareRoutes.Put(r)
	r.reset(reading{}, written)
	p := make(pattern, len(r.all()))
	for i, segment := range r.segments {
		p[i] = string(segment)
	}
	return p
}

// withoutSuffix lets a scope's "/orders.json" also stand for "/orders". Exempt
// paths get no such help, or "/rpc/orders.list" would open "/rpc/orders.create".
func withoutSuffix(written string) (bare string, ok bool) {
	suffix := path.Ext(written)
	// Neither "/v1.2" nor "/.well-known" has a suffix.
	return strings.TrimSuffix(written, suffix), strings.ContainsFunc(suffix, unicode.IsLetter) && suffix != path.Base(written)
}

// A suffixRule says which suffixes leave a segment its name. Both err towards refusing.
type suffixRule bool

const (
	// anySuffix is for what refuses: "/orders.php/7" may well be "/orders".
	anySuffix suffixRule = true
	// formatSuffix is for what exempts: "/status.json" is "/status", and "/status.update" is not.
	formatSuffix suffixRule = false
)

// A patternTree holds patterns by their segments, so that a route meets only those that start as it does.
type patternTree struct {
	// owners have a pattern that ends here.
	owners   []*gateScope
	named    map[string]*patternTree
	wildcard *patternTree
	// initials has a bit for the first byte of each name, which spares most segments the look-up.
	initials uint64
	// longest is the length of the longest name.
	longest int
}

func initialBit(first byte) uint64 { return 1 << (first % 64) }

func (t *patternTree) add(p pattern, owner *gateScope) {
	for _, name := range p {
		t = t.branch(name)
	}
	t.owners = append(t.owners, owner)
}

// branch returns the tree below a segment, which it adds if it is new.
func (t *patternTree) branch(name string) *patternTree {
	if name == "*" {
		if t.wildcard == nil {
			t.wildcard = new(patternTree)
		}
		return t.wildcard
	}
	if t.named == nil {
		t.named = make(map[string]*patternTree)
	}
	if t.named[name] == nil {
		t.named[name] = new(patternTree)
		t.initials, t.longest = t.initials|initialBit(name[0]), max(t.longest, len(name))
	}
	return t.named[name]
}

// matches reports whether r, from segment i on, starts with a pattern whose owner is wanted.
func (t *patternTree) matches(r *route, i int, rule suffixRule, wanted func(*gateScope) bool) bool {
	if slices.ContainsFunc(t.owners, wanted) {
		return true
	}
	if t.named == nil && t.wildcard == nil {
		return false
	}
	segment := r.segment(i)
	if segment == nil {
		return false
	}
	if t.initials&initialBit(segment[0]) != 0 {
		// A name is the whole segment, or what comes before one of its dots.
		for end := min(len(segment), t.longest); end > 0; end-- {
			if end == len(segment) || (segment[end] == '.' && (rule == anySuffix || r.endsInFormat(i, end))) {
				if below := t.named[string(segment[:end])]; below != nil && below.matches(r, i+1, rule, wanted) {
					return true
				}
			}
		}
	}
	return t.wildcard != nil && t.wildcard.matches(r, i+1, rule, wanted)
}
