package redact

// Markdown is Markdown source that has been redacted. Like a [Text], only this
// package can make one that is not empty.
type Markdown struct {
	Text
}

// RedactMarkdown redacts source and keeps its formatting.
func (r *Redactor) RedactMarkdown(source string) Markdown { return Markdown{r.Redact(source)} }

// Markdown returns the source that shows as the text.
func (t Text) Markdown() Markdown { return Markdown{t} }
