package redact

import (
	"iter"
	"strings"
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
	return 0 <= i && i < len(s) && classOf[s[i]]&c != 0
}

// skip returns the end of the run of the class that starts at i.
func (c class) skip(s string, i int) int {
	for i < len(s) && classOf[s[i]]&c != 0 {
		i++
	}
	return i
}

// skipBack returns the start of the run of the class that ends at i.
func (c class) skipBack(s string, i int) int {
	for i > 0 && classOf[s[i-1]]&c != 0 {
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

// classesIn returns the union of the classes of the bytes of s.
func classesIn(s string) (union class) {
	for i := range len(s) {
		union |= classOf[s[i]]
	}
	return union
}

// byteAt returns s[i], or 0 outside s.
func byteAt(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

// oneOf reports whether s[i] is among the bytes of set.
func oneOf(s string, i int, set string) bool {
	return 0 <= i && i < len(s) && strings.IndexByte(set, s[i]) >= 0
}

func isHexDigit(b byte) bool {
	return '0' <= b && b <= '9' || 'a' <= b && b <= 'f' || 'A' <= b && b <= 'F'
}

func skipHex(s string, i int) int {
	for i < len(s) && isHexDigit(s[i]) {
		i++
	}
	return i
}

// endsLine reports whether only blanks lie between i and the end of its line.
func endsLine(s string, i int) bool {
	i = blank.skip(s, i)
	return i == len(s) || newline.at(s, i)
}

func lineEnd(s string, i int) int { return (^newline).skip(s, i) }

// ahead returns up to n bytes from i on. Bounded looks keep a finder linear.
func ahead(s string, i, n int) string { return s[i:min(i+n, len(s))] }

// behind returns up to n bytes before i.
func behind(s string, i, n int) string { return s[max(i-n, 0):i] }

// occurrences yields the start of each non-overlapping instance of sub in s.
func occurrences(s, sub string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; {
			i := strings.Index(s[from:], sub)
			if i < 0 || !yield(from+i) {
				return
			}
			from += i + len(sub)
		}
	}
}

// lowerASCII is [strings.ToLower] for ASCII alone, so that offsets carry over.
func lowerASCII(s string) string {
	first := (^upper).skip(s, 0)
	if first == len(s) {
		return s
	}
	lowered := []byte(s)
	for i := first; i < len(lowered); i++ {
		if classOf[lowered[i]] == upper {
			lowered[i] += 'a' - 'A'
		}
	}
	return string(lowered)
}
