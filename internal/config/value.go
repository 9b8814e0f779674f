package config

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A value is a place in the file, which may hold nothing. Its methods read it
// as one type or another, and report a problem if it is not of that type.
type value struct {
	doc *document
	// path names the place in messages, as in "scopes[2].id".
	path string
	line int
	// node is nil where the key is left out or null. It is never an alias.
	node *yaml.Node
	// isPublic is inherited by everything inside the value.
	isPublic bool
	// needs is set, and inherited, inside a dependency.
	needs *needs
}

// child returns the value of node, which may be nil, as a part of v.
func (v value) child(path string, node *yaml.Node) value {
	v.path, v.node = path, nil
	if node == nil {
		return v
	}
	v.line = node.Line
	if node = followAlias(node); !isNull(node) {
		v.node = node
	}
	return v
}

// public marks v as no secret. The value of a variable that is used in no such
// place is removed from all free text.
func (v value) public() value {
	v.isPublic = true
	return v
}

func (v value) given() bool { return v.node != nil }

// report records a problem whose cause continues a sentence that begins with the path.
func (v value) report(format string, args ...any) {
	v.doc.report(v.line, "%s %s", cmp.Or(v.path, "the file"), fmt.Sprintf(format, args...))
}

// written quotes a single value as the file has it, so that a message shows a
// variable's name and not its value. It is not for values that may hold a password.
func (v value) written() string { return quote(v.node.Value) }

// is reports whether v is given and of that kind, which wanted describes.
func (v value) is(kind yaml.Kind, wanted string) bool {
	switch {
	case !v.given():
		return false
	case v.node.Style&yaml.TaggedStyle != 0 && !isCoreTag(v.node.Tag):
		v.report("has the YAML tag %s, which is not supported; put quotes around text that starts with !", quote(v.node.Tag))
		return false
	case v.node.Kind != kind:
		v.report("must be %s, not %s", wanted, describe(v.node))
		return false
	default:
		return v.doc.afford(v.node)
	}
}

// list returns the entries of a list, none of which is empty.
func (v value) list() []value {
	if !v.is(yaml.SequenceNode, "a list") {
		return nil
	}
	entries := make([]value, 0, len(v.node.Content))
	for i, node := range v.node.Content {
		entry := v.child(fmt.Sprintf("%s[%d]", v.path, i), node)
		if !entry.given() {
			entry.report("is empty")
			continue
		}
		entries = append(entries, entry)
	}
	return entries
}

func followAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}

func isCoreTag(tag string) bool { return strings.HasPrefix(tag, "!!") && tag != "!!binary" }

func describe(node *yaml.Node) string {
	switch node.Kind {
	case yaml.MappingNode:
		return "keys and values"
	case yaml.SequenceNode:
		return "a list"
	default:
		return "a single value"
	}
}

// quote makes text from the file fit into a message of one line.
func quote(text string) string {
	const longest = 80
	if chars := []rune(text); len(chars) > longest {
		text = string(chars[:longest]) + "…"
	}
	return strconv.Quote(text)
}
