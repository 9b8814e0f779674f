package redact

import (
	"slices"
	"strings"
)

// A translation is what a document remembers to turn its HTML into Markdown.
type translation struct {
	breaks  int    // line breaks owed before the next text
	bullet  string // owed after them
	lists   []string
	address string // of the link that is open
}

// maxListDepth bounds the indentation of an item, and so the growth of the text.
const maxListDepth = 6

// translateMarkup is [stripMarkup] for Markdown. Code keeps its tags, unless there is something to hide in it.
func translateMarkup(source string, known *Known) string {
	if !strings.Contains(source, "<") {
		return source
	}
	harmless := slices.DeleteFunc(readOutline(source).code, func(where span) bool {
		code := source[where.start:where.end]
		stripped := stripMarkup(code)
		return stripped == code || strings.Contains(stripped, secretPlaceholder) || markRemovals(stripped, known) != nil
	})
	d := document{text: source, markdown: new(translation)}
	return d.strip(harmless)
}

// translate writes the Markdown for a tag that has just been read, if there is any.
func (d *document) translate(t *tag) {
	m := d.markdown
	switch t.name {
	case "br":
		m.breaks++
	case "p", "blockquote", "table", "h1", "h2", "h3", "h4", "h5", "h6":
		m.breaks = max(m.breaks, 2)
	case "ul", "ol":
		m.nest(t)
	case "li":
		m.bullet = ""
		if !t.closing {
			m.bullet = m.itemMark()
		}
	case "a":
		d.endLink()
		if !t.closing && hasAnyPrefix(lowerASCII(t.href), "http://", "https://", "mailto:") {
			d.writeText("[")
			m.address = t.href
		}
	case "b", "strong":
		d.wrapContent(t, "**")
	case "i", "em":
		d.wrapContent(t, "*")
	case "code":
		d.wrapContent(t, "`")
	}
}

func (m *translation) nest(t *tag) {
	if len(m.lists) > 0 && t.closing {
		m.lists = m.lists[:len(m.lists)-1]
	}
	if len(m.lists) == 0 {
		m.breaks = max(m.breaks, 2)
	}
	if !t.closing {
		m.lists = append(m.lists, t.name)
	}
}

func (m *translation) itemMark() string {
	depth := len(m.lists)
	indent := strings.Repeat("    ", min(max(depth, 1), maxListDepth)-1)
	if depth > 0 && m.lists[depth-1] == "ol" {
		return indent + "1. "
	}
	return indent + "- "
}

// startLine returns text with the breaks and the bullet that are owed before it.
// Those that the source has beside its tags count towards them.
func (d *document) startLine(text string) string {
	m := d.markdown
	content := space.skip(text, 0)
	wanted := min(max(m.breaks, strings.Count(text[:content], "\n"), 1), 2)
	written := strings.Count(d.lastText[space.skipBack(d.lastText, len(d.lastText)):], "\n")
	prefix := strings.Repeat("\n", max(wanted-written, 0)) + m.bullet
	m.breaks, m.bullet = 0, ""
	if d.continuesToken(text) {
		return text
	}
	return prefix + text[content:]
}

// addressEscaper encodes what would end a link's address early.
var addressEscaper = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "\n", "", "\r", "", "\t", "")

func (d *document) endLink() {
	if m := d.markdown; m.address != "" {
		d.lastText = "](" + addressEscaper.Replace(m.address) + ")"
		d.html.WriteString(toStandIns.Replace(d.lastText))
		m.address = ""
	}
}

// wrapContent puts marks around the content of an element, if that is whole
// words on one line. Anywhere else the marks would show as they are.
func (d *document) wrapContent(t *tag, mark string) {
	rest := d.text[t.end:]
	end := strings.IndexAny(rest, "<\n"+mark)
	closing := "</" + t.name + ">"
	if t.closing || end < 0 || lowerASCII(ahead(rest, end, len(closing))) != closing {
		return
	}
	first, last := space.skip(rest[:end], 0), space.skipBack(rest, end)
	joinsBefore := first == 0 && d.separator == "" && isJoining(d.lastText, len(d.lastText)-1)
	joinsAfter := last == end && isJoining(rest, end+len(closing))
	if first < last && !joinsBefore && !joinsAfter {
		d.writeText(rest[:first] + mark + rest[first:last] + mark + rest[last:end])
		d.copied += end
	}
}

func isJoining(text string, i int) bool {
	return (wordChar|nonASCII).at(text, i) || oneOf(text, i, "*`")
}
