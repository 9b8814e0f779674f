package markdown

import (
	"slices"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/statusportal/portal/domain/redact"
)

// The levels of headings. Those above are the page's own.
const (
	highestHeading = 4
	lowestHeading  = 6
)

// parse returns the tree to show, and the bytes that its nodes point into.
func parse(markdown redact.Markdown) (ast.Node, []byte) { return parseText(markdown.String()) }

func parseText(redacted string) (ast.Node, []byte) {
	source := []byte(standIns.hide.Replace(redacted))
	document := treeParser().Parse(text.NewReader(source))
	demoteHeadings(document)
	vetLinks(document, source)
	return document, source
}

// treeParser has goldmark's own priorities, and none of its parsers for HTML.
var treeParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(shallow{parser.NewListParser()}, 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(shallow{parser.NewBlockquoteParser()}, 800),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(rationed{parser.NewCodeSpanParser()}, 100),
			util.Prioritized(rationed{parser.NewLinkParser()}, 200),
			util.Prioritized(rationed{parser.NewEmphasisParser()}, 500),
			util.Prioritized(rationed{extension.NewStrikethroughParser()}, 500),
			util.Prioritized(nearsighted{extension.NewLinkifyParser()}, 999),
		),
		parser.WithParagraphTransformers(
			util.Prioritized(guarded{parser.LinkReferenceParagraphTransformer, hasFewLines}, 100),
			util.Prioritized(guarded{extension.NewTableParagraphTransformer(), hasFewCells}, 200),
		),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
	)
})

// descendants returns the nodes of these kinds, each before its children, so that they can be changed.
func descendants(root ast.Node, kinds ...ast.NodeKind) (found []ast.Node) {
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && slices.Contains(kinds, node.Kind()) {
			found = append(found, node)
		}
		return ast.WalkContinue, nil
	})
	return found
}

// demoteHeadings puts the headings below the page's, and skips no level.
func demoteHeadings(document ast.Node) {
	var above []int
	for _, node := range descendants(document, ast.KindHeading) {
		heading := node.(*ast.Heading)
		for len(above) > 0 && above[len(above)-1] >= heading.Level {
			above = above[:len(above)-1]
		}
		above = append(above, heading.Level)
		heading.Level = min(highestHeading+len(above)-1, lowestHeading)
	}
}
