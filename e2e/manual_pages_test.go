package e2e

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// A manualPage is one Markdown file, by its path from the module's root.
type manualPage struct {
	path           string
	blocks         []codeBlock
	links, anchors []string
	// spans are the pieces of code within sentences.
	spans []string
}

// A codeBlock's text starts on line.
type codeBlock struct {
	language, text string
	line           int
}

// A shellCommand is one that a reader would type.
type shellCommand struct {
	text string
	line int
	// prints is the output that a console block shows.
	prints string
}

func readManual(t *testing.T) (pages []manualPage) {
	t.Helper()
	for _, pattern := range []string{"README.md", "docs/*.md", "examples/*/README.md"} {
		paths, err := fs.Glob(os.DirFS(moduleRoot), pattern)
		if err != nil || len(paths) == 0 {
			t.Fatalf("no page matches %s: %v", pattern, err)
		}
		for _, path := range paths {
			pages = append(pages, parsePage(t, path, []byte(readSource(t, path))))
		}
	}
	return pages
}

// readSource returns a file by its path from the module's root.
func readSource(t *testing.T, path string) string {
	t.Helper()
	content, err := fs.ReadFile(os.DirFS(moduleRoot), path)
	must(t, err)
	return string(content)
}

func parsePage(t *testing.T, path string, source []byte) manualPage {
	t.Helper()
	page := manualPage{path: path}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	must(t, ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			line := 1 + bytes.Count(source[:node.Lines().At(0).Start], []byte("\n"))
			page.blocks = append(page.blocks, codeBlock{string(node.Language(source)), string(node.Lines().Value(source)), line})
		case *ast.Heading:
			page.anchors = append(page.anchors, anchorOf(plainText(node, source)))
		case *ast.CodeSpan:
			page.spans = append(page.spans, plainText(node, source))
		case *ast.Link:
			page.links = append(page.links, string(node.Destination))
		case *ast.Image:
			page.links = append(page.links, string(node.Destination))
		}
		return ast.WalkContinue, nil
	}))
	return page
}

func plainText(node ast.Node, source []byte) string {
	if leaf, ok := node.(*ast.Text); ok {
		return string(leaf.Value(source))
	}
	var joined strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		joined.WriteString(plainText(child, source))
	}
	return joined.String()
}

var notInAnchors = regexp.MustCompile(`[^\pL\pN _-]`)

// anchorOf follows GitHub's rule.
func anchorOf(heading string) string {
	return strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
}

func (p manualPage) at(line int) string { return fmt.Sprintf("%s:%d", p.path, line) }

func (p manualPage) blocksIn(languages ...string) []codeBlock {
	return slices.DeleteFunc(slices.Clone(p.blocks), func(block codeBlock) bool { return !slices.Contains(languages, block.language) })
}

func (p manualPage) shellBlocks() []codeBlock { return p.blocksIn("sh", "bash", "shell", "console") }

// continuation matches a line that is indented, or closes what an earlier one opened.
var continuation = regexp.MustCompile(`^(\s|[})]|(done|fi|esac)\b)`)

func (b codeBlock) commands() (commands []shellCommand) {
	for i, line := range strings.Split(strings.TrimSpace(b.text), "\n") {
		typed, prompted := strings.CutPrefix(line, "$ ")
		last := len(commands) - 1
		switch {
		case last < 0 || prompted:
			commands = append(commands, shellCommand{text: typed, line: b.line + i})
		case strings.HasSuffix(commands[last].text, `\`), b.language != "console" && continuation.MatchString(line):
			commands[last].text += "\n" + line
		case b.language == "console":
			commands[last].prints += line + "\n"
		case line != "":
			commands = append(commands, shellCommand{text: line, line: b.line + i})
		}
	}
	return commands
}
