package plainjson

import (
	"bytes"
	"maps"
	"slices"
	"sync"
)

// An Object encodes one version of a map after another, and each member only
// when it has changed. Equal values must have equal JSON. The zero Object is
// ready, and is safe for concurrent use.
type Object[V comparable] struct {
	mu sync.Mutex
	// members are those of the last map, in order of name.
	members []member[V]
}

type member[V comparable] struct {
	name  string
	value V
	// encoded is "name":value, or nil before the first encoding.
	encoded []byte
}

// Marshal returns what [Marshal] does for a map that is not nil.
func (o *Object[V]) Marshal(values map[string]V) ([]byte, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.hasNamesLocked(values) {
		o.members = make([]member[V], 0, len(values))
		for _, name := range slices.Sorted(maps.Keys(values)) {
			o.members = append(o.members, member[V]{name: name})
		}
	}

	length := len("{}")
	for i := range o.members {
		m := &o.members[i]
		if err := m.set(values[m.name]); err != nil {
			return nil, err
		}
		length += len(m.encoded) + len(",")
	}
	object := append(make([]byte, 0, length), '{')
	for _, m := range o.members {
		object = append(append(object, m.encoded...), ',')
	}
	return append(bytes.TrimSuffix(object, []byte(",")), '}'), nil
}

func (o *Object[V]) hasNamesLocked(values map[string]V) bool {
	for i := range o.members {
		if _, ok := values[o.members[i].name]; !ok {
			return false
		}
	}
	return len(o.members) == len(values)
}

func (m *member[V]) set(value V) error {
	if m.encoded != nil && m.value == value {
		return nil
	}
	alone, err := Marshal(map[string]V{m.name: value})
	if err == nil {
		m.value, m.encoded = value, alone[len("{"):len(alone)-len("}")]
	}
	return err
}
