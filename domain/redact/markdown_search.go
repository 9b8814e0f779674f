package redact

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A reading is Markdown source with the bytes of some roles left out.
type reading struct {
	text string
	// offsets says where in the source each byte of text is.
	offsets []int
}

// read leaves out the given roles. A link whose tail stays reads "label (address)".
func (o *outline) read(without role) reading {
	text, offsets := make([]byte, 0, len(o.source)), make([]int, 0, len(o.source))
	for i, r := range o.roles {
		switch {
		case r&without == 0:
			text, offsets = append(text, o.source[i]), append(offsets, i)
		case o.source[i] == ']' && without&linkTail == 0:
			text, offsets = append(text, ' '), append(offsets, i)
		}
	}
	return reading{string(text), offsets}
}

// markMarkdown is [markRemovals] for Markdown. What any reading finds goes:
// from the one that is nearest the source to the one with no mark left.
func markMarkdown(source string, known *Known) []fate {
	if !strings.ContainsAny(source, markCharacters+">") {
		return markRemovals(source, known)
	}
	const rendered = escapeMark | edgeMark | innerMark | linkTail
	o := readOutline(source)
	marked := scan{text: source, fates: markKnown(source, known)}
	var last string
	for _, without := range []role{edgeMark, edgeMark | escapeMark, rendered, rendered | looseMark, rendered | looseMark | looseUnderscore} {
		if next := o.read(without); next.text != last {
			next.carryBack(markRemovals(next.text, known), &marked)
			next.exposeReferences(&marked)
			last = next.text
		}
	}
	if len(known.Secrets) > 0 {
		bare := o.read(anyRole)
		bare.carryBack(markKnown(bare.text, known.withoutMarks()), &marked)
	}
	if marked.fates != nil {
		o.keepFormatting(marked.fates)
	}
	for _, script := range o.scripts {
		marked.mark(script.start, script.end, drop)
	}
	return marked.fates
}

// carryBack marks in the source what was found in the reading, with whatever split it.
func (r reading) carryBack(fates []fate, source *scan) {
	for i, f := range fates {
		if f == keep {
			continue
		}
		source.mark(r.offsets[i], r.offsets[i]+1, f)
		if i > 0 {
			source.mark(r.offsets[i-1]+1, r.offsets[i], min(f, fates[i-1]))
		}
	}
}

// exposeReferences drops the marks that split a character reference, so that the next round decodes it.
func (r reading) exposeReferences(source *scan) {
	for at := range occurrences(r.text, "&") {
		_, size := decodeReference(r.text[at+1:])
		for i := at; i < at+size; i++ {
			source.mark(r.offsets[i]+1, r.offsets[i+1], drop)
		}
	}
}

// withoutMarks returns the secrets as they read once every mark is left out.
func (k *Known) withoutMarks() *Known {
	bare := new(Known)
	for _, secret := range k.Secrets {
		secret = strings.Map(func(r rune) rune {
			if strings.ContainsRune(markCharacters, r) {
				return omitted
			}
			return r
		}, secret)
		if utf8.RuneCountInString(secret) >= minKnownLen && !isStockPassword(lowerASCII(secret)) {
			bare.Secrets = appendSearchable(bare.Secrets, secret)
		}
	}
	return bare
}

// keepFormatting lets no finding take one mark of a pair and leave the other.
// Both go if nothing stays between them, and otherwise both stay.
func (o *outline) keepFormatting(fates []fate) {
	keptBefore := make([]int, len(fates)+1)
	for i, f := range fates {
		if keptBefore[i+1] = keptBefore[i]; f == keep && o.roles[i]&(edgeMark|innerMark|escapeMark) == 0 {
			keptBefore[i+1]++
		}
	}
	stays := func(mark span) bool { return slices.Contains(fates[mark.start:mark.end], keep) }
	for _, marks := range o.pairs {
		first, last := marks[0], marks[len(marks)-1]
		var f fate
		if keptBefore[first.start] == keptBefore[last.end] || !slices.ContainsFunc(marks, stays) {
			f = max(fates[first.start], fates[last.start])
		}
		for _, mark := range marks {
			for i := mark.start; i < mark.end; i++ {
				fates[i] = f
			}
		}
	}
	for _, fence := range o.fences {
		clear(fates[fence.start:fence.end])
	}
	for at := range occurrences(o.source, `\`) {
		if o.roles[at]&escapeMark != 0 && fates[at] != drop {
			fates[at] = fates[at+1]
		}
	}
}
