// Package plainjson writes JSON in which text reads as it was typed.
package plainjson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
)

// Marshal is [json.Marshal] without the escaping of <, > and &, so its result
// must not be placed inside HTML.
func Marshal(value any) ([]byte, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	return bytes.TrimSuffix(encoded.Bytes(), []byte("\n")), nil
}

// MarshalAround is [Marshal] with encoded in place of the one member, at any
// depth, that has this name and is null. Unlike a [json.RawMessage], encoded
// is not parsed again.
func MarshalAround(value any, name string, encoded []byte) ([]byte, error) {
	frame, err := Marshal(value)
	if err != nil {
		return nil, err
	}
	// No text can look like this, as its quotes would be escaped.
	member := []byte(`"` + name + `":`)
	gap := slices.Concat(member, []byte("null"))
	before, after, found := bytes.Cut(frame, gap)
	if !found || bytes.Contains(after, gap) {
		return nil, fmt.Errorf("%T must have exactly one member %s that is null", value, name)
	}
	return slices.Concat(before, member, bytes.TrimSpace(encoded), after), nil
}
