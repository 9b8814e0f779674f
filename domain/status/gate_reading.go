package status

import (
	"cmp"
	"encoding/hex"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A reading is one way in which servers split a path into segments. The gate
// cannot know the application's, so it refuses what any reading would refuse.
type reading struct {
	// splitsFirst keeps an escaped delimiter, such as %2F, inside its segment.
	splitsFirst bool
	// likeBrowser takes a backslash for a slash, and # for the end of the path.
	likeBrowser bool
}

var readings = [...]reading{{}, {splitsFirst: true}, {likeBrowser: true}, {splitsFirst: true, likeBrowser: true}}

// plain has the lower case of each byte that no reading gives a meaning, and 0 for the others.
var plain = func() (table [256]byte) {
	for char := byte('!'); char < utf8.RuneSelf; char++ {
		if !strings.ContainsRune(`/\%;?#.`, rune(char)) {
			table[char] = byte(unicode.ToLower(rune(char)))
		}
	}
	return table
}()

// readUpTo reads on until the route has segment i and returns that, or nil if the path ends first.
func (r *route) readUpTo(i int) []byte {
	for r.unread != "" {
		// Most segments are a slash and plain bytes.
		sent := r.unread
		if sent[0] == '/' {
			sent = sent[1:]
		}
		segment := r.free[:copyPlain(r.free, sent)]
		if r.unread = sent[len(segment):]; r.unread != "" && r.unread[0] != '/' {
			segment = r.finishSegment(segment)
		}
		if len(segment) > 0 {
			r.free = r.free[len(segment):]
			if r.segments = append(r.segments, segment); i < len(r.segments) {
				return segment
			}
		}
	}
	return nil
}

// copyPlain copies the plain bytes that sent starts with, and returns how many there are.
func copyPlain(out []byte, sent string) int {
	out = out[:len(sent)]
	for i := range len(sent) {
		char := plain[sent[i]]
		if char == 0 {
			return i
		}
		out[i] = char
	}
	return len(sent)
}

// finishSegment reads and appends what is left of a segment.
func (r *route) finishSegment(segment []byte) []byte {
	sent := r.unread
	ended, inParameters, wide := false, false, false
	for sent != "" && !ended {
		char, size := sent[0], 1
		if char == '%' {
			char, size = unescapeFirst(sent)
		}
		sent = sent[size:]
		escaped := size > 1
		r.ambiguous = r.ambiguous || isAmbiguous(char, escaped)
		delimits := !escaped || !r.how.splitsFirst
		switch {
		case !escaped && (char == '?' || (char == '#' && r.how.likeBrowser)):
			sent = ""
		case delimits && (char == '/' || (char == '\\' && r.how.likeBrowser)):
			ended = true
		case inParameters || (delimits && char == ';'):
			inParameters = true
		case char == '/':
			segment = append(segment, 0) // It is no delimiter here, and must not pass for one.
		default:
			segment, wide = append(segment, cmp.Or(plain[char], char)), wide || char >= utf8.RuneSelf
		}
	}
	if r.unread = sent; wide {
		return toLower(segment)
	}
	return segment
}

// isAmbiguous reports whether the readings disagree on a byte.
func isAmbiguous(char byte, escaped bool) bool {
	return char == '\\' || (escaped && (char == '/' || char == ';')) || (!escaped && char == '#')
}

// toLower is [bytes.ToLower] within the segment's capacity.
func toLower(segment []byte) []byte {
	lowered := segment[len(segment):]
	for rest := segment; len(rest) > 0; {
		char, size := utf8.DecodeRune(rest)
		lowered, rest = utf8.AppendRune(lowered, unicode.ToLower(char)), rest[size:]
	}
	return append(segment[:0], lowered...)
}

// unescapeFirst returns the byte that a leading % stands for, and the length of its spelling.
// A broken escape stays as it is, where url.PathUnescape would give up on the whole path.
func unescapeFirst(escaped string) (char byte, size int) {
	if len(escaped) >= 3 {
		var decoded [1]byte
		if _, err := hex.Decode(decoded[:], []byte(escaped[1:3])); err == nil {
			return decoded[0], 3
		}
	}
	return escaped[0], 1
}
