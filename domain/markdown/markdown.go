// Package markdown renders redacted Markdown for pages, feeds, mail and chat:
// CommonMark with tables, strikethrough and bare links, and without HTML or
// images. A single line break stays one. Time is linear in the source.
package markdown

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"github.com/statusportal/portal/domain/redact"
)

// HTML returns a fragment that is safe to put in a page as it is. Its headings start at h4.
func HTML(source redact.Markdown) string { return standIns.restore.Replace(render(parse(source))) }

// MarkedHTML is [HTML] with each placeholder in a <mark>, for a preview.
func MarkedHTML(source redact.Markdown) string { return standIns.mark.Replace(render(parse(source))) }

// Excerpt is [HTML] for about the first maxRunes characters of the text, with
// its formatting whole. It reports whether anything was left out, and parses
// little more than it shows.
func Excerpt(source redact.Markdown, maxRunes int) (fragment string, cut bool) {
	start, isPart := beginning(source.String(), maxRunes)
	document, text := parseText(start)
	cut = shorten(document, text, maxRunes) || isPart
	return standIns.restore.Replace(render(document, text)), cut
}

func render(document ast.Node, source []byte) string {
	var unsafe bytes.Buffer
	_ = htmlRenderer().Render(&unsafe, source, document) // Writing to memory does not fail.
	return strings.TrimSpace(policy().SanitizeReader(&unsafe).String())
}

var htmlRenderer = sync.OnceValue(func() renderer.Renderer {
	return renderer.NewRenderer(renderer.WithNodeRenderers(
		util.Prioritized(html.NewRenderer(html.WithHardWraps()), 1000),
		// An attribute, as the pages' policy allows no inline style.
		util.Prioritized(extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), 500),
		util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 500),
	))
})

var policy = sync.OnceValue(func() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowElements("p", "br", "hr", "h4", "h5", "h6", "blockquote", "ul", "ol", "li", "pre", "code",
		"em", "strong", "del", "table", "thead", "tbody", "tr", "th", "td")
	p.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
	p.AllowAttrs("align").Matching(regexp.MustCompile(`^(left|center|right)$`)).OnElements("th", "td")
	p.AllowAttrs("href", "title").OnElements("a")
	p.AllowURLSchemes(schemes...)
	p.RequireNoFollowOnLinks(true)
	p.RequireNoReferrerOnLinks(true)
	return p
})
