package config

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// A mapping is a value that has keys. The keys that a section asks for are the
// ones it may have, so a section asks for all of its keys every time.
type mapping struct {
	value
	entries []entry
	asked   []string
}

type entry struct {
	key, node *yaml.Node
}

// mapping reads v as keys and values. One that is left out, or is something
// else, has no keys and is not given.
func (v value) mapping() *mapping {
	m := &mapping{value: v}
	if !v.is(yaml.MappingNode, "keys and values") {
		m.node = nil
		return m
	}
	m.collect(v.node, map[string]bool{}, map[*yaml.Node]bool{v.node: true})
	v.doc.mappings = append(v.doc.mappings, m)
	return m
}

// key returns the value under name.
func (m *mapping) key(name string) value {
	m.asked = append(m.asked, name)
	path := name
	if m.path != "" {
		path = m.path + "." + name
	}
	for _, entry := range m.entries {
		if entry.key.Value == name {
			return m.child(path, entry.node)
		}
	}
	return m.child(path, nil)
}

// required is key for a name that may not be left out.
func (m *mapping) required(name string) value {
	v := m.key(name)
	if m.given() && !v.given() {
		v.report("is required")
	}
	return v
}

// collect adds the entries of node whose keys are not taken, and then those
// that it merges in with <<. The first to have a key keeps it, as YAML has it.
func (m *mapping) collect(node *yaml.Node, taken map[string]bool, merged map[*yaml.Node]bool) {
	var sources []*yaml.Node
	lines := make(map[string]int)
	for pair := range slices.Chunk(node.Content, 2) {
		key, line := followAlias(pair[0]), pair[0].Line
		if key.Kind != yaml.ScalarNode {
			m.doc.report(line, "a key must be a word, not %s", describe(key))
			continue
		}
		if first, repeated := lines[key.Value]; repeated {
			m.doc.report(line, "the key %s is given twice%s, first on line %d", quote(key.Value), m.where(), first)
			continue
		}
		lines[key.Value] = line
		if key.ShortTag() == "!!merge" {
			sources = mergeSources(pair[1])
		} else if !taken[key.Value] {
			taken[key.Value] = true
			m.entries = append(m.entries, entry{key: key, node: pair[1]})
		}
	}
	for _, node := range sources {
		source := m.child("what << merges"+m.where(), node)
		// A source adds nothing the second time, and may be the mapping itself.
		if !merged[source.node] && source.is(yaml.MappingNode, "keys and values") {
			merged[source.node] = true
			m.collect(source.node, taken, merged)
		}
	}
}

func mergeSources(node *yaml.Node) []*yaml.Node {
	if node.Kind == yaml.SequenceNode {
		return node.Content
	}
	return []*yaml.Node{node}
}

func (m *mapping) reportUnknownKeys() {
	for _, entry := range m.entries {
		name := entry.key.Value
		if slices.Contains(m.asked, name) {
			continue
		}
		advice := "the keys here are " + enumerate(slices.Sorted(slices.Values(m.asked)), "and")
		if meant, ok := nearest(name, m.asked); ok {
			advice = "did you mean " + quote(meant) + "?"
		}
		m.doc.report(entry.key.Line, "unknown key %s%s; %s", quote(name), m.where(), advice)
	}
}

func (m *mapping) where() string {
	if m.path == "" {
		return ""
	}
	return " in " + m.path
}
