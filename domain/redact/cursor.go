package redact

import (
	"iter"
	"slices"
	"strings"
)

// byteAt returns s[i], or 0 outside s.
func byteAt(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

// oneOf reports whether s[i] is among the bytes of set.
func oneOf(s string, i int, set string) bool {
	// The sets are so small that a loop beats the call to strings.IndexByte.
	return 0 <= i && i < len(s) && slices.Contains([]byte(set), s[i])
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

// isWrittenBreak reports a line break as JSON writes it.
func isWrittenBreak(text string, i int) bool {
	return byteAt(text, i) == '\\' && oneOf(text, i+1, "nr")
}

// isWrittenSpace reports a line break or a tab as JSON writes it. Its letter is
// no part of the word that follows.
func isWrittenSpace(text string, i int) bool {
	return byteAt(text, i) == '\\' && oneOf(text, i+1, "nrt")
}

// hasAnyPrefix takes no empty prefix. One byte rules most out, without a call to compare the rest.
func hasAnyPrefix(s string, prefixes ...string) bool {
	first := byteAt(s, 0)
	for _, prefix := range prefixes {
		if prefix[0] == first && strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// hasAnySuffix is hasAnyPrefix for the other end.
func hasAnySuffix(s string, suffixes ...string) bool {
	last := byteAt(s, len(s)-1)
	for _, suffix := range suffixes {
		if suffix[len(suffix)-1] == last && strings.HasSuffix(s, suffix) {
			return true
		}
	}
	return false
}
