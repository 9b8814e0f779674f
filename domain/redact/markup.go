package redact

import (
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"
)

// textOnly drops every tag, and the bodies of scripts and styles. It keeps the
// other bodies, lest an unclosed <title> or <object> swallow the rest.
var textOnly = sync.OnceValue(func() *bluemonday.Policy {
	return bluemonday.StrictPolicy().AllowElementsContent(
		"frame", "frameset", "iframe", "noembed", "noframes", "noscript", "nostyle", "object", "title")
})

// The bytes that HTML escapes pass through bluemonday as control characters,
// which the text no longer has. That is much faster than entities both ways.
var (
	toStandIns   = strings.NewReplacer("<", "\x01", ">", "\x02", "&", "\x03", `"`, "\x04", "'", "\x05", "\r", "\x06")
	fromStandIns = strings.NewReplacer("\x01", "<", "\x02", ">", "\x03", "&", "\x04", `"`, "\x05", "'", "\x06", "\r")
)

// stripMarkup removes the HTML from text that has no entities or control
// characters left.
//
// bluemonday takes every "<" before a letter for a tag and joins the text of
// neighbouring blocks. So the text is first rewritten as the HTML that its
// author meant: real tags as they are, blocks apart, all else inert.
func stripMarkup(text string) string {
	if !strings.Contains(text, "<") {
		return text
	}
	d := document{text: text}
	return d.strip(nil)
}

// strip returns the text without the markup that starts outside the spans to spare.
func (d *document) strip(spare []span) string {
	d.lastCommentEnd = strings.LastIndex(d.text, "-->")
	for at := range occurrences(d.text, "<") {
		for len(spare) > 0 && spare[0].end <= at {
			spare = spare[1:]
		}
		if at >= d.copied && (len(spare) == 0 || at < spare[0].start) {
			d.readMarkup(at)
		}
	}
	if d.copied == 0 {
		return d.text
	}
	d.copyText(len(d.text))
	if d.markdown != nil {
		d.endLink()
	}
	return fromStandIns.Replace(textOnly().Sanitize(d.html.String()))
}

// A document is text on its way to becoming well-formed HTML.
type document struct {
	text           string
	lastCommentEnd int
	lastClosing    map[string]int // where each element is last closed; built on demand

	html      strings.Builder
	copied    int    // how much of text html covers
	lastText  string // the latest text between tags
	separator string // owed before the next text
	closed    bool   // the latest tag was a closing one

	markdown *translation // nil for plain text
}

func (d *document) readMarkup(start int) {
	if end := d.declarationEnd(start); end > start {
		d.copyText(start)
		d.html.WriteString(d.text[start:end])
		d.copied = end
		return
	}
	var t tag
	if !t.parse(d.text, start) || !d.isMarkup(&t) {
		return
	}
	startsField := !t.known && !t.closing && d.closed && d.copied == start // XML: </Code><Message>
	d.copyText(start)
	d.copyTag(&t)
	separator := separatorOf(t.name)
	if separator == "" && startsField {
		separator = " "
	}
	if separator != "" && d.separator != "\n" {
		d.separator = separator
	}
	d.closed = t.closing
	if d.markdown != nil {
		d.translate(&t)
	}
	if !t.known && !t.closing && secrecyOf(t.name) != notSecret && d.isClosedLater(&t) {
		d.hideContent()
	}
}

// declarationEnd returns the end of the comment, doctype or processing
// instruction at start, or start if there is none.
func (d *document) declarationEnd(start int) int {
	rest := d.text[start:]
	if !oneOf(rest, 1, "!?") {
		return start
	}
	if strings.HasPrefix(rest, "<!--") && d.lastCommentEnd > start {
		return start + strings.Index(rest, "-->") + len("-->")
	}
	if hasAnyPrefix(lowerASCII(ahead(rest, 0, len("<!doctype"))), "<!doctype", "<?xml", "<?php") {
		if i := 1 + strings.IndexAny(rest[1:], "<>"); rest[i] == '>' {
			return start + i + 1
		}
	}
	return start
}

// isMarkup tells a tag from a comparison, a generic type or a <placeholder>.
func (d *document) isMarkup(t *tag) bool {
	switch {
	case t.certain:
		return true
	case t.wordy:
		return d.isClosedLater(t)
	case t.closing, t.empty, t.valued:
		return true
	case t.hasCodeBody():
		// A mere mention, "we now block <script> tags", has no body to drop.
		return d.isClosedLater(t) || !endsWord(d.text, t.end)
	}
	return t.known && !d.standsAsWord(t) || d.splitsWord(t) || d.isClosedLater(t)
}

// standsAsWord reports an element's name in the place of a word of a sentence:
// "replace <address> with yours".
func (d *document) standsAsWord(t *tag) bool {
	before, after := t.start-1, t.end
	touchesText := alnum.at(d.text, before) || alnum.at(d.text, after)
	touchesTag := byteAt(d.text, before) == '>' || byteAt(d.text, after) == '<'
	lineStart := blank.skipBack(d.text, t.start)
	fillsLine := (lineStart == 0 || newline.at(d.text, lineStart-1)) && endsLine(d.text, after)
	return !t.isNeverWord() && !touchesText && !touchesTag && !fillsLine
}

func endsWord(text string, i int) bool {
	return i == len(text) || oneOf(text, i, " .,;:)`")
}

func (d *document) splitsWord(t *tag) bool {
	before, after := t.start-1, t.end
	return alnum.at(d.text, before) && tokenChar.at(d.text, after) ||
		tokenChar.at(d.text, before) && alnum.at(d.text, after)
}

func (d *document) isClosedLater(t *tag) bool {
	if d.lastClosing == nil {
		d.lastClosing = make(map[string]int)
		for at := range occurrences(d.text, "</") {
			start := at + len("</")
			end := (tokenChar | colon).skip(d.text, start)
			if byteAt(d.text, space.skip(d.text, end)) == '>' {
				d.lastClosing[lowerASCII(d.text[start:end])] = at
			}
		}
	}
	return d.lastClosing[t.name] >= t.end
}

// hideContent replaces the content of an element such as <password>, whose
// name is about to go and is the only sign of the secret.
func (d *document) hideContent() {
	d.copied += strings.Index(d.text[d.copied:], "</")
	d.writeText(secretPlaceholder)
}

// copyTag leaves out a tag that has neither attributes nor a body to drop:
// there is nothing in it to sanitise, and each token costs bluemonday dearly.
func (d *document) copyTag(t *tag) {
	if t.valued || t.hasCodeBody() {
		// Without any slash, as "<script/>" opens a body all the same.
		d.html.WriteString(strings.TrimRight(d.text[t.start:t.end], "/>"))
		d.html.WriteByte('>')
	}
	d.copied = t.end
}

func (d *document) copyText(end int) {
	d.writeText(d.text[d.copied:end])
	d.copied = end
}

func (d *document) writeText(text string) {
	if text == "" || d.separator != "" && space.spans(text) {
		return
	}
	if d.markdown != nil && d.separator == "\n" {
		text = d.startLine(text)
	} else if d.separator != "" && d.needsSeparator(text) {
		d.html.WriteString(d.separator)
	}
	d.lastText, d.separator = text, ""
	d.html.WriteString(toStandIns.Replace(text))
}

func (d *document) needsSeparator(next string) bool {
	last := d.lastText
	if last == "" || newline.at(last, len(last)-1) || newline.at(next, 0) {
		return false
	}
	return !d.continuesToken(next)
}

func (d *document) continuesToken(next string) bool {
	last := d.lastText
	return areHalvesOfToken(last[tokenChar.skipBack(last, len(last)):], next[:tokenChar.skip(next, 0)])
}

// areHalvesOfToken reports whether a line break fell inside a key, rather than
// between a key and a word.
func areHalvesOfToken(left, right string) bool {
	if left == "" || right == "" || len(left)+len(right) < minPrefixedLen || !isSecretToken(left+right) {
		return false
	}
	isWhole := func(token, neighbour string) bool {
		return isSecretToken(token) && (isPlainWord(neighbour) || digit.spans(neighbour))
	}
	return !isWhole(left, right) && !isWhole(right, left)
}
