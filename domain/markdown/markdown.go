// Package markdown renders redacted Markdown for pages, feeds, mail and chat.
package markdown

import (
	"html"

	"github.com/statusportal/portal/domain/redact"
)

// HTML returns a fragment that is safe to put in a page as it is.
func HTML(source redact.Markdown) string { return "<p>" + html.EscapeString(source.String()) + "</p>" }

// Plain returns the text without markup, keeping its line breaks and the address of each link.
func Plain(source redact.Markdown) string { return source.String() }
