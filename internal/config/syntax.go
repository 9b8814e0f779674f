package config

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	parserPrefix   = regexp.MustCompile(`^yaml: (line \d+: )?`)
	tabIndentation = regexp.MustCompile(`^[ -]*\t`)
	// Text copied from a web page has these in its indentation or after a key.
	noBreakSpace = regexp.MustCompile(`^[ -]*(\w+:)?\x{A0}`)
)

const noBreakCause = "a no-break space stands where a plain space belongs"

// parse returns the root node of content, or nil if it is empty or not YAML.
func (d *document) parse(content []byte) *yaml.Node {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		d.report(1, "the file is not text: %v", err)
		return nil
	}
	d.noBreakLines = findNoBreakSpaces(text)
	documents, err := parseDocuments(text)
	if err != nil {
		d.reportSyntax(text, err)
		return nil
	}
	if len(documents) == 0 {
		return nil
	}
	for _, extra := range documents[1:] {
		d.report(extra.Line, "another YAML document starts here, and the file may hold only one; remove the ---")
	}
	return documents[0].Content[0]
}

// parseDocuments returns the documents in text that are not empty.
func parseDocuments(text []byte) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var node yaml.Node
		switch err := decoder.Decode(&node); {
		case errors.Is(err, io.EOF):
			return documents, nil
		case err != nil:
			return nil, err
		case !isNull(node.Content[0]):
			documents = append(documents, &node)
		}
	}
}

// findNoBreakSpaces returns the numbers of the lines that have one in place of YAML's own spaces.
func findNoBreakSpaces(text []byte) (numbers []int) {
	number := 0
	for line := range bytes.Lines(text) {
		if number++; bytes.ContainsRune(line, '\u00a0') && noBreakSpace.Match(line) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func (d *document) reportSyntax(text []byte, failure error) {
	// The parser takes a no-break space for a letter, and stumbles only lines later.
	if len(d.noBreakLines) > 0 {
		d.report(d.noBreakLines[0], noBreakCause)
		return
	}
	number, line := locate(text, failure)
	d.report(number, "%s", explain(failure, line))
}

// locate finds the line at fault: the last of the shortest start of text that
// fails in the same way. The parser itself names the line where the enclosing
// block begins, the one before that, or none.
func locate(text []byte, failure error) (number int, line string) {
	lines := bytes.SplitAfter(text, []byte("\n"))
	index := sort.Search(len(lines)-1, func(last int) bool {
		_, err := parseDocuments(bytes.Join(lines[:last+1], nil))
		return err != nil && err.Error() == failure.Error()
	})
	return index + 1, string(lines[index])
}

// explain says what the parser's complaint about line usually means.
func explain(failure error, line string) string {
	complaint := parserPrefix.ReplaceAllString(failure.Error(), "")
	mentions := func(words string) bool { return strings.Contains(complaint, words) }
	switch {
	case mentions("UTF-8"), mentions("Unicode character"):
		return "the text is not UTF-8; save the file in that encoding"
	case mentions("control characters"):
		return "the text holds a control character; remove it"
	case tabIndentation.MatchString(line):
		return "a tab is used as indentation; use spaces"
	case strings.HasPrefix(line, "```"):
		return "a Markdown code fence is not YAML; remove it"
	case mentions("cannot start any token"), mentions("expected alphabetic"), mentions("expected node content"):
		return "a value is missing, or starts with a character such as *, @ or : and so needs quotes"
	case mentions("expected ','") && variablePattern.MatchString(line):
		return `a bracket or brace is not closed, or a variable inside one lacks its quotes, as in "${NAME}"`
	case mentions("expected ','"):
		return "a bracket or brace is not closed, or a comma is missing"
	case mentions("unexpected end of stream"):
		return "a quote is not closed"
	case mentions("mapping values are not allowed"):
		return "a colon is out of place; check the indentation, and put quotes around a value that holds a colon"
	case mentions("expected key"), mentions("expected '-'"):
		return "this does not line up with the entries above it; check the indentation and any quotes"
	case mentions("expected ':'"):
		return "a key lacks the colon and space that follow it"
	default:
		return "this is not valid YAML: " + complaint
	}
}
