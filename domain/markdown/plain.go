package markdown

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"github.com/statusportal/portal/domain/redact"
)

// Plain returns the text without markup, keeping its line breaks, the marks of
// its lists and the address of each link. Whatever prints it must escape it once.
func Plain(source redact.Markdown) string { return standIns.restore.Replace(block(parse(source))) }

func block(node ast.Node, source []byte) string {
	switch node := node.(type) {
	case *ast.Document:
		return blocks(node, source, "\n\n")
	case *ast.Blockquote:
		return indent(blocks(node, source, "\n\n"), "> ", "> ")
	case *ast.List:
		return list(node, source)
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		return strings.TrimRight(string(node.Lines().Value(source)), "\r\n")
	case *ast.ThematicBreak:
		return "---"
	case *extast.Table:
		return blocks(node, source, "\n")
	case *extast.TableHeader, *extast.TableRow:
		return blocks(node, source, " | ")
	default:
		return words(node, source)
	}
}

func blocks(parent ast.Node, source []byte, separator string) string {
	var texts []string
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if text := block(node, source); text != "" || node.Kind() == extast.KindTableCell {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, separator)
}

func list(node *ast.List, source []byte) string {
	separator := "\n\n"
	if node.IsTight {
		separator = "\n"
	}
	var items []string
	for item := node.FirstChild(); item != nil; item = item.NextSibling() {
		mark := "- "
		if node.IsOrdered() {
			mark = strconv.Itoa(node.Start+len(items)) + ". "
		}
		items = append(items, indent(blocks(item, source, separator), mark, strings.Repeat(" ", len(mark))))
	}
	return strings.Join(items, separator)
}

func indent(text, first, others string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i], first = strings.TrimRight(first+line, " "), others
	}
	return strings.Join(lines, "\n")
}

// words returns the text of what a paragraph, or a part of one, holds.
func words(parent ast.Node, source []byte) string {
	var out strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			out.WriteString(textOf(node, source))
			if node.SoftLineBreak() || node.HardLineBreak() {
				out.WriteByte('\n')
			}
		case *ast.String:
			out.Write(node.Value)
		case *ast.AutoLink:
			out.Write(node.Label(source))
		case *ast.Link:
			label := words(node, source)
			out.WriteString(label + addressAfter(label, string(util.UnescapePunctuations(node.Destination))))
		default:
			out.WriteString(words(node, source))
		}
	}
	return out.String()
}

func textOf(node *ast.Text, source []byte) string {
	if node.IsRaw() {
		return string(node.Value(source))
	}
	return string(util.UnescapePunctuations(node.Value(source)))
}
