package redact

import (
	"iter"
	"strings"
)

const (
	secretPlaceholder = "[REDACTED]"
	hostPlaceholder   = "[internal-host]"
)

// A fate is what becomes of one byte. Where findings overlap the greater wins.
type fate uint8

const (
	keep fate = iota
	asHost
	asSecret
	drop
)

// replaceMarked applies one fate to each byte of text. Findings that touch
// share a placeholder.
func replaceMarked(text string, fates []fate) (replaced string, dropped bool) {
	if fates == nil {
		return text, false
	}
	var out strings.Builder
	out.Grow(len(text))
	hidden := keep // the greatest fate since the last kept byte
	for start, end := 0, 0; start < len(text); start = end {
		for end < len(text) && fates[end] == fates[start] {
			end++
		}
		switch fates[start] {
		case keep:
			out.Grow(len(hidden.placeholder()) + end - start) // It doubles the room, where a write adds a quarter.
			out.WriteString(hidden.placeholder())
			out.WriteString(text[start:end])
			hidden = keep
		case drop:
			dropped = true
		case asHost, asSecret:
			hidden = max(hidden, fates[start])
		}
	}
	out.WriteString(hidden.placeholder())
	return out.String(), dropped
}

func (f fate) placeholder() string {
	switch f {
	case asHost:
		return hostPlaceholder
	case asSecret:
		return secretPlaceholder
	default:
		return ""
	}
}

// placeholderLen returns the length of the placeholder that s starts with, or 0.
func placeholderLen(s string) int {
	switch {
	case strings.HasPrefix(s, secretPlaceholder):
		return len(secretPlaceholder)
	case strings.HasPrefix(s, hostPlaceholder):
		return len(hostPlaceholder)
	default:
		return 0
	}
}

func endsInPlaceholder(s string) bool {
	return strings.HasSuffix(s, secretPlaceholder) || strings.HasSuffix(s, hostPlaceholder)
}

// parts splits redacted text at its placeholders.
func parts(text string) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		kept := 0
		for at := range occurrences(text, "[") {
			size := placeholderLen(text[at:])
			if size == 0 {
				continue
			}
			if kept < at && !yield(Part{Text: text[kept:at]}) {
				return
			}
			kept = at + size
			if !yield(Part{Text: text[at:kept], Removed: true}) {
				return
			}
		}
		if kept < len(text) {
			yield(Part{Text: text[kept:]})
		}
	}
}
