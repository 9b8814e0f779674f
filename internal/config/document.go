package config

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
)

// maxValues bounds the work that aliases can multiply out of a small file.
const maxValues = 500_000

// A document is one reading of one file.
type document struct {
	file      string
	variables *variables
	problems  Problems
	// mappings are kept to find, in the end, the keys that no section asked for.
	mappings []*mapping
	visited  int
	// noBreakLines have a no-break space, which is then the cause of their problems. They are in order.
	noBreakLines []int
}

func newDocument(file string, lookupEnv func(string) (string, bool)) *document {
	return &document{file: file, variables: newVariables(lookupEnv)}
}

// read turns the root node, nil for an empty file, into a Config. The result
// is of use only if the document has no problems afterwards.
func (d *document) read(root *yaml.Node) *Config {
	config := readSections(value{doc: d}.child("", root).mapping())
	for _, mapping := range d.mappings {
		mapping.reportUnknownKeys()
	}
	config.Known.VariableNames = d.variables.names()
	config.Known.Secrets = append(d.variables.secrets(), config.Notices.Secrets()...)
	for _, spec := range config.Dependencies {
		config.Known.Secrets = append(config.Known.Secrets, spec.Secrets()...)
	}
	return config
}

// afford reports whether the entries of node may still be read.
func (d *document) afford(node *yaml.Node) bool {
	if d.visited > maxValues {
		return false
	}
	d.visited += len(node.Content)
	if d.visited > maxValues {
		d.report(node.Line, "the file holds more than %d keys and values once its aliases are expanded", maxValues)
		return false
	}
	return true
}

func (d *document) report(line int, format string, args ...any) {
	cause := fmt.Sprintf(format, args...)
	if _, found := slices.BinarySearch(d.noBreakLines, line); found {
		cause = noBreakCause
	}
	d.problems = append(d.problems, Problem{File: d.file, Line: line, Cause: cause})
}
