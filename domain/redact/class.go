package redact

import (
	"iter"
	"unicode/utf8"
)

// A class is a set of bytes. Its methods accept positions outside the string,
// which hold no byte of any class, so matchers need no bounds checks.
type class uint16

const (
	lower class = 1 << iota
	upper
	digit
	underscore
	hyphen
	dot
	slash
	plus
	colon
	equals
	quote
	blank
	newline
	symbol // the rest of ASCII
	nonASCII

	letter     = lower | upper
	alnum      = letter | digit
	wordChar   = alnum | underscore
	tokenChar  = wordChar | hyphen
	nameChar   = tokenChar | dot
	base64Char = alnum | plus | slash
	space      = blank | newline
	visible    = ^space
)

var classOf = func() (table [256]class) {
	for b := range table {
		table[b] = classify(rune(b))
	}
	return table
}()

func classify(r rune) class {
	switch {
	case r >= utf8.RuneSelf:
		return nonASCII
	case 'a' <= r && r <= 'z':
		return lower
	case 'A' <= r && r <= 'Z':
		return upper
	case '0' <= r && r <= '9':
		return digit
	}
	switch r {
	case '_':
		return underscore
	case '-':
		return hyphen
	case '.':
		return dot
	case '/':
		return slash
	case '+':
		return plus
	case ':':
		return colon
	case '=':
		return equals
	case '"', '\'', '`':
		return quote
	case ' ', '\t':
		return blank
	case '\r', '\n':
		return newline
	}
	return symbol
}

// has reports whether the two classes overlap.
func (c class) has(other class) bool { return c&other != 0 }

// at reports whether s[i] is in the class.
func (c class) at(s string, i int) bool {
	return uint(i) < uint(len(s)) && classOf[s[i]]&c != 0 // One comparison checks both ends.
}

// skip returns the end of the run of the class that starts at i.
func (c class) skip(s string, i int) int {
	for c.at(s, i) {
		i++
	}
	return i
}

// skipBack returns the start of the run of the class that ends at i.
func (c class) skipBack(s string, i int) int {
	for c.at(s, i-1) {
		i--
	}
	return i
}

// spans reports whether s is one run of the class, and not empty.
func (c class) spans(s string) bool { return s != "" && c.skip(s, 0) == len(s) }

// runs yields the start and end of each run of the class in s.
func (c class) runs(s string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start := (^c).skip(s, 0); start < len(s); {
			end := c.skip(s, start)
			if !yield(start, end) {
				return
			}
			start = (^c).skip(s, end)
		}
	}
}

// longRuns is runs for those of at least minLen bytes, which lets it step over the rest.
func (c class) longRuns(s string, minLen int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for at := minLen - 1; at < len(s); at += minLen {
			if !c.at(s, at) {
				continue
			}
			start := c.skipBack(s, at)
			if at = c.skip(s, at); at-start >= minLen && !yield(start, at) {
				return
			}
		}
	}
}

// classesIn returns the union of the classes of the bytes of s.
func classesIn(s string) (union class) {
	for i := range len(s) {
		union |= classOf[s[i]]
	}
	return union
}
