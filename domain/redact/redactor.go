package redact

import (
	"slices"
	"strings"
)

// The limits on rounds keep the time linear. Real text settles in two to five;
// only layer upon layer of encoding, or of tags within tags, needs more.
const (
	maxRounds       = 8
	maxMarkupRounds = 2
	maxSearchRounds = 3
)

// A Redactor removes what may never be published. It is safe for concurrent use.
type Redactor struct {
	known Known
}

// New returns a Redactor that also removes what is known. It is cheap enough
// to call for each write.
func New(known Known) *Redactor { return &Redactor{known: known.searchable()} }

// Redact returns raw as plain text without its secrets.
func (r *Redactor) Redact(raw string) Text {
	text, _ := r.settle(raw)
	return Text{redacted: text}
}

// A Preview is the exact result of a redaction, with its removals marked.
type Preview struct {
	Text Text
	// Parts join up to Text.
	Parts []Part
	// Dropped reports that markup or stack frames went without leaving a placeholder.
	Dropped bool
}

// A Part is a run of kept text, or the placeholder of one removal.
type Part struct {
	Text    string
	Removed bool
}

// Preview redacts raw and tells where something was removed. A placeholder
// that raw already held counts as a removal.
func (r *Redactor) Preview(raw string) Preview {
	text, dropped := r.settle(raw)
	return Preview{Text: Text{redacted: text}, Parts: slices.Collect(parts(text)), Dropped: dropped}
}

// A syntax is the steps of redaction that differ between plain text and Markdown.
type syntax struct {
	strip  func(text string, known *Known) string
	mark   func(text string, known *Known) []fate
	defuse func(text string) string
	trim   func(text string) string
}

var plainSyntax = syntax{
	strip:  func(text string, _ *Known) string { return stripMarkup(text) },
	mark:   markRemovals,
	defuse: defuseBrackets,
	trim:   strings.TrimSpace,
}

func (r *Redactor) settle(text string) (settled string, dropped bool) {
	return r.settleAs(&plainSyntax, text)
}

// settleAs peels off one layer a round until a round changes nothing. That
// uncovers whatever one removal joins together, and makes redaction idempotent
// by construction. It looks for secrets only in text that has no layer left,
// since removing the visible half of one would disguise the rest.
func (r *Redactor) settleAs(steps *syntax, text string) (settled string, dropped bool) {
	markupRounds, searchRounds := 0, 0
	for round := 0; round < maxRounds && markupRounds <= maxMarkupRounds && searchRounds <= maxSearchRounds; round++ {
		if decoded := dropControls(decodeEntities(text)); decoded != text {
			text = decoded
			continue
		}
		if stripped := steps.strip(text, &r.known); stripped != text {
			text, dropped = steps.trim(stripped), true
			markupRounds++
			continue
		}
		replaced, droppedFindings := replaceMarked(text, steps.mark(text, &r.known))
		if droppedFindings {
			replaced, dropped = steps.trim(replaced), true
		}
		if replaced = steps.defuse(replaced); replaced == text {
			return text, dropped
		}
		text = replaced
		searchRounds++
	}
	return secretPlaceholder, dropped // still hiding something, so none of it is safe
}
