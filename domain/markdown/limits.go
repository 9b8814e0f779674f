package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// goldmark takes quadratic time over some sources. These limits keep it
// linear, and what lies beyond them shows as the text that it is.
const (
	// maxDepth counts a quotation once, and a list twice.
	maxDepth = 16
	// maxMarks is for the emphasis, code and brackets of one paragraph.
	maxMarks = 1000
	// maxBareLink is in bytes.
	maxBareLink = 2048
	// maxDefinitionLines is for a paragraph of link definitions.
	maxDefinitionLines = 200
	// maxEscapedPipes is for all the tables of one source.
	maxEscapedPipes = 500
)

// shallow opens no container below maxDepth.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		depth++
	}
	// A list's own next item also comes this way.
	if depth > maxDepth && parent.Kind() != ast.KindList {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

// rationed reads no more than maxMarks in a paragraph, together with the others of its kind.
type rationed struct{ parser.InlineParser }

var marksKey, pipesKey = parser.NewContextKey(), parser.NewContextKey()

// tally adds to a count that the parser keeps, and returns the sum.
func tally(pc parser.Context, key parser.ContextKey, more int) int {
	count := pc.ComputeIfAbsent(key, func() any { return new(int) }).(*int)
	*count += more
	return *count
}

func (r rationed) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	if tally(pc, marksKey, 1) > maxMarks {
		return nil
	}
	return r.InlineParser.Parse(parent, block, pc)
}

func (r rationed) CloseBlock(parent ast.Node, block text.Reader, pc parser.Context) {
	pc.Set(marksKey, nil)
	if closer, ok := r.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, block, pc)
	}
}

// nearsighted looks for a bare link only in a word of up to maxBareLink, and in none that has a placeholder.
type nearsighted struct{ parser.InlineParser }

func (n nearsighted) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, _ := block.PeekLine()
	word, _, _ := bytes.Cut(line[1:min(len(line), maxBareLink+2)], []byte(" "))
	mayBeLink := bytes.IndexByte(word, '.') >= 0
	if !mayBeLink || len(word) > maxBareLink || bytes.ContainsAny(word, standIns.all) {
		return nil
	}
	return n.InlineParser.Parse(parent, block, pc)
}

// guarded transforms only the paragraphs that it can afford to.
type guarded struct {
	parser.ParagraphTransformer
	affords func(lines *text.Segments, source []byte, pc parser.Context) bool
}

func (g guarded) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	if g.affords(node.Lines(), reader.Source(), pc) {
		g.ParagraphTransformer.Transform(node, reader, pc)
	}
}

func hasFewLines(lines *text.Segments, _ []byte, _ parser.Context) bool {
	return lines.Len() <= maxDefinitionLines
}

// hasFewCells refuses a table that has more cells than bytes, once its short rows are filled up.
func hasFewCells(lines *text.Segments, source []byte, pc parser.Context) bool {
	size, columns, escaped := 0, 0, 0
	for _, line := range lines.Sliced(0, lines.Len()) {
		size += line.Len()
		columns = max(columns, bytes.Count(line.Value(source), []byte("|")))
		escaped += bytes.Count(line.Value(source), []byte(`\|`))
	}
	return columns*lines.Len() <= size && (escaped == 0 || tally(pc, pipesKey, escaped) <= maxEscapedPipes)
}
