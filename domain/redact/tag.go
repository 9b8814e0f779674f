package redact

import "strings"

// A tag is what follows a "<" and has the form of an HTML tag. Whether it is
// one is for isMarkup to say: "a<b and c>d" has the form too.
type tag struct {
	start, end int
	name       string // in lower case
	known      bool   // an HTML element, and not spelled like a type: List<Object>
	closing    bool   // </name>
	empty      bool   // <name/>
	valued     bool   // has an attribute with a value
	wordy      bool   // has a bare word where an attribute would be
	certain    bool   // has an attribute that only HTML has
	href       string
}

// parse fills a zero tag from the "<" at start on. It reads past another "<" only
// in a tag that is certain to be consumed, which keeps a walk linear.
func (t *tag) parse(text string, start int) (ok bool) {
	t.start, t.closing = start, byteAt(text, start+1) == '/'
	nameStart := start + 1
	if t.closing {
		nameStart++
	}
	if !letter.at(text, nameStart) {
		return false
	}
	t.end = (tokenChar | colon).skip(text, nameStart)
	spelling := text[nameStart:t.end]
	if !alnum.at(text, t.end-1) {
		return false
	}
	t.name = lowerASCII(spelling)
	t.known = isElement(t.name) && !isCapitalised(spelling)

	for at := t.end; ; {
		next := (space | slash).skip(text, at)
		if byteAt(text, next) == '>' {
			t.end, t.empty = next+1, text[next-1] == '/'
			return true
		}
		if next == at && !quote.at(text, at-1) || !t.known && slash.at(text, at) {
			return t.certain
		}
		if at, ok = t.readAttribute(text, next); !ok {
			return t.certain
		}
	}
}

// readAttribute reads the attribute at start and returns its end. A tag that
// is cut short ends with its last value, so that the words after it stay.
func (t *tag) readAttribute(text string, start int) (end int, ok bool) {
	end = (nameChar | colon).skip(text, start)
	if end == start {
		return start, false
	}
	name := lowerASCII(text[start:end])
	at := space.skip(text, end)
	if byteAt(text, at) != '=' {
		t.wordy = t.wordy || !isBooleanAttribute(name)
		return end, true
	}
	certain := t.certain || isEventHandler(name) || t.known && isWebAttribute(name)
	at = space.skip(text, at+1)
	if oneOf(text, at, `"'`) {
		size := strings.IndexByte(text[at+1:], text[at])
		if size < 0 || !certain && strings.Contains(text[at+1:at+1+size], "<") {
			return start, false
		}
		end = at + size + len(`""`)
	} else {
		for end = at; visible.at(text, end) && text[end] != '<' && text[end] != '>'; {
			end++
		}
	}
	if name == "href" {
		t.href = strings.Trim(text[at:end], `"' `)
	}
	t.end, t.valued, t.certain = end, true, certain
	return end, true
}

func (t *tag) hasCodeBody() bool { return t.name == "script" || t.name == "style" }

// isNeverWord reports the elements that are markup wherever they stand, such as
// br, p, li, b and i.
func (t *tag) isNeverWord() bool {
	return len(t.name) <= len("br") || t.name == "wbr" || t.name == "html"
}

func isElement(name string) bool {
	switch name {
	case "a", "abbr", "applet", "area", "audio", "b", "base", "bdi", "bdo", "big", "blink", "button", "canvas",
		"cite", "code", "col", "colgroup", "data", "del", "dfn", "em", "embed", "font", "frame", "frameset", "i",
		"iframe", "img", "input", "ins", "kbd", "label", "link", "map", "mark", "marquee", "math", "meta", "nobr",
		"noscript", "object", "picture", "q", "rp", "rt", "ruby", "s", "samp", "script", "select", "slot", "small",
		"source", "span", "strike", "strong", "style", "sub", "sup", "svg", "template", "textarea", "time",
		"track", "tt", "u", "var", "video", "wbr":
		return true
	}
	return separatorOf(name) != ""
}

// separatorOf returns what keeps the text of an element apart from the text
// around it.
func separatorOf(element string) string {
	switch element {
	case "address", "article", "aside", "blockquote", "body", "br", "caption", "center", "dd", "details", "dialog",
		"div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6",
		"head", "header", "hr", "html", "legend", "li", "main", "menu", "nav", "ol", "option", "p", "pre",
		"section", "summary", "table", "tbody", "tfoot", "thead", "title", "tr", "ul":
		return "\n"
	case "td", "th":
		return " "
	}
	return ""
}

func isBooleanAttribute(name string) bool {
	switch name {
	case "allowfullscreen", "async", "autofocus", "autoplay", "checked", "controls", "defer", "disabled",
		"download", "hidden", "loop", "multiple", "muted", "nowrap", "open", "readonly", "required", "selected":
		return true
	}
	return false
}

func isWebAttribute(name string) bool {
	switch name {
	case "action", "alt", "class", "formaction", "href", "rel", "src", "srcdoc", "style", "title":
		return true
	}
	return false
}

// isEventHandler knows the families of events, since "online" and "oncall"
// start with "on" too.
func isEventHandler(name string) bool {
	event, ok := strings.CutPrefix(name, "on")
	return ok && hasAnyPrefix(event,
		"abort", "animation", "before", "begin", "blur", "change", "click", "contextmenu", "copy", "dblclick",
		"drag", "drop", "error", "focus", "hashchange", "input", "key", "load", "message", "mouse", "page", "paste",
		"play", "pointer", "resize", "scroll", "select", "start", "submit", "toggle", "touch", "transition",
		"unload", "wheel")
}
