package redact

import (
	"database/sql/driver" //nolint:depguard // for the Value type alone, so that a store can take a Markdown
	"slices"
	"strings"
)

// Markdown is Markdown source that has been redacted. Like a [Text], only this
// package can make one that is not empty.
//
// It holds no HTML, and no character reference but [CodeBracket].
type Markdown struct {
	source Text
}

// CodeBracket stands for a "<" in code that a careless consumer of the source
// could take for the start of a tag. A renderer turns it back.
const CodeBracket = "&lt;"

// Placeholders returns what takes the place of a removal. A renderer keeps
// them from being read as links.
func Placeholders() []string { return []string{secretPlaceholder, hostPlaceholder} }

// RedactMarkdown redacts source and keeps its formatting. The breaks, lists,
// emphasis and links of any HTML in it become Markdown.
func (r *Redactor) RedactMarkdown(source string) Markdown {
	redacted, _ := r.settleMarkdown(source)
	return Markdown{Text{redacted}}
}

// A MarkdownPreview is the exact result of redacting Markdown, with its removals marked.
type MarkdownPreview struct {
	Markdown Markdown
	// Parts join up to the source of Markdown.
	Parts []Part
	// Dropped reports that HTML or stack frames went without leaving a placeholder.
	Dropped bool
}

// PreviewMarkdown is [Redactor.Preview] for Markdown.
func (r *Redactor) PreviewMarkdown(source string) MarkdownPreview {
	redacted, dropped := r.settleMarkdown(source)
	return MarkdownPreview{Markdown: Markdown{Text{redacted}}, Parts: slices.Collect(parts(redacted)), Dropped: dropped}
}

func (r *Redactor) settleMarkdown(source string) (settled string, dropped bool) {
	settled, dropped = r.settleAs(&markdownSyntax, source)
	return encodeBrackets(settled), dropped
}

var markdownSyntax = syntax{strip: translateMarkup, mark: markMarkdown, defuse: defuseOutsideCode, trim: trimBlankLines}

// trimBlankLines leaves the first line its indentation, which may make it code.
func trimBlankLines(source string) string {
	source = source[:space.skipBack(source, len(source))]
	return source[blank.skipBack(source, space.skip(source, 0)):]
}

// String returns the source.
func (m Markdown) String() string { return m.source.String() }

// Editable returns the source as it was typed, with each "<" in code as itself,
// for a form that escapes it. Redacting that gives the same source again.
func (m Markdown) Editable() string { return strings.ReplaceAll(m.String(), CodeBracket, "<") }

// IsZero reports whether the source is empty.
func (m Markdown) IsZero() bool { return m.source.IsZero() }

// Or returns the source, or fallback when redaction left nothing readable.
func (m Markdown) Or(fallback string) string { return m.source.Or(fallback) }

// Text returns the words without the marks of emphasis, code and quotation,
// and each link as "label (address)". It needs no Markdown parser, so it suits
// a summary in a package that applications import.
func (m Markdown) Text() Text {
	words := readOutline(m.Editable()).read(escapeMark | edgeMark | innerMark)
	return New(Known{}).Redact(strings.TrimSpace(defuseBrackets(words.text)))
}

// MarshalText implements [encoding.TextMarshaler].
func (m Markdown) MarshalText() ([]byte, error) { return m.source.MarshalText() }

// UnmarshalText redacts what it decodes, so that a decoder is no way around
// the boundary.
func (m *Markdown) UnmarshalText(data []byte) error {
	*m = New(Known{}).RedactMarkdown(string(data))
	return nil
}

// Value implements [driver.Valuer].
func (m Markdown) Value() (driver.Value, error) { return m.source.Value() }

// Scan reads back what [Markdown.Value] stored. It is for database drivers alone.
func (m *Markdown) Scan(stored any) error { return m.source.Scan(stored) }
