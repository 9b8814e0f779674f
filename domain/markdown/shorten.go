package markdown

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// blockCost is what a block or a line counts for beside its text, so that many short ones are cut too.
const blockCost = 20

// beginning returns ample source for maxRunes of text, and the link definitions of the rest.
func beginning(source string, maxRunes int) (start string, isPart bool) {
	size := 2*utf8.UTFMax*maxRunes + 2*maxBareLink
	if len(source) <= size {
		return source, false
	}
	var definitions strings.Builder
	for line := range strings.Lines(source[size:]) {
		if strings.HasPrefix(line, "[") && strings.Contains(line, "]:") && definitions.Len()+len(line) <= size {
			definitions.WriteString("\n\n" + line)
		}
	}
	return strings.ToValidUTF8(source[:size], "") + definitions.String(), true
}

// A cutter spends a budget of characters on a tree, and removes all that it cannot pay for.
type cutter struct {
	source []byte
	left   int
	cut    bool
}

func shorten(document ast.Node, source []byte, maxRunes int) (cut bool) {
	c := cutter{source: source, left: maxRunes + blockCost}
	c.visitChildren(document)
	return c.cut
}

func (c *cutter) visitChildren(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; {
		next := node.NextSibling()
		if c.left <= 0 || !c.visit(node) {
			parent.RemoveChild(parent, node)
			c.cut, c.left = true, 0
		}
		node = next
	}
}

// visit shortens a node, and reports whether any of it stays.
func (c *cutter) visit(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.LinkReferenceDefinition:
		return true
	case *ast.Text:
		c.visitText(node)
		return true
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		c.visitLines(node.Lines())
		return true
	case *ast.String:
		c.left -= utf8.RuneCount(node.Value)
		return c.left >= 0
	case *ast.AutoLink:
		c.left -= len(node.Label(c.source))
		return true
	case *ast.Link:
		if len(node.Destination)+len(node.Title) > maxBareLink {
			return false
		}
		c.left -= (len(node.Destination) + len(node.Title)) / 4
	}
	if c.left--; node.Type() == ast.TypeBlock {
		c.left -= blockCost - 1
	}
	hadChildren := node.HasChildren()
	c.visitChildren(node)
	return node.HasChildren() || !hadChildren
}

func (c *cutter) visitText(node *ast.Text) {
	if c.spend(&node.Segment) {
		if node.SoftLineBreak() || node.HardLineBreak() {
			c.left -= blockCost
		}
		return
	}
	node.SetSoftLineBreak(false)
	node.SetHardLineBreak(false)
	// The content of a code span must be all text.
	if parent := node.Parent(); parent.Kind() != ast.KindCodeSpan {
		parent.InsertAfter(parent, node, literal("…"))
	}
}

func (c *cutter) visitLines(lines *text.Segments) {
	for i := range lines.Len() {
		line := lines.At(i)
		if c.left -= blockCost; !c.spend(&line) {
			lines.Set(i, line)
			lines.SetSliced(0, i+1)
			return
		}
	}
}

// spend pays for a stretch of text, or cuts it to what is left, at a space if one is near.
func (c *cutter) spend(segment *text.Segment) (whole bool) {
	const longestWord = 24
	value, end := c.source[segment.Start:segment.Stop], 0
	for ; c.left > 0 && end < len(value); c.left-- {
		_, size := utf8.DecodeRune(value[end:])
		end += size
	}
	if end == len(value) {
		return true
	}
	if space := bytes.LastIndexByte(value[:end+1], ' '); space >= 0 && end-space <= longestWord {
		end = space
	}
	segment.Stop, c.cut = segment.Start+end, true
	return false
}
