package statuspage

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var errForeign = errors.New(`is not an answer of Statuspage's API, which has "page" beside ` +
	`"components", "incidents", "scheduled_maintenances" or "status"`)

// asUTF8 honours the byte-order mark that Windows tools put before text.
func asUTF8(input io.Reader) io.Reader {
	return transform.NewReader(input, unicode.BOMOverride(transform.Nop))
}

// decode reads and checks one answer of up to limit bytes. Like every error
// about a document, its error continues a sentence that begins with the name.
func decode(input io.Reader, limit int64) (*document, error) {
	content, err := io.ReadAll(io.LimitReader(input, limit+1))
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	if int64(len(content)) > limit {
		return nil, fmt.Errorf("is larger than %d MiB", limit>>20)
	}
	var doc document
	// The decoder would put U+FFFD in place of what is in another encoding.
	if err := json.Unmarshal(content, &doc); err != nil || !utf8.Valid(content) {
		return nil, explain(content, err)
	}
	return &doc, doc.check()
}

func explain(content []byte, err error) error {
	text := bytes.TrimSpace(content)
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case len(text) == 0:
		return errors.New("is empty")
	case text[0] == '<':
		return errors.New("is a web page or XML, not JSON")
	case isSyntax && errors.Is(json.NewDecoder(bytes.NewReader(text)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF):
		return fmt.Errorf("is cut off: its JSON stops after %d bytes", len(content))
	case !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0:
		return errors.New("is not text in UTF-8, or in UTF-16 with a byte-order mark; save it as UTF-8")
	case isSyntax:
		return fmt.Errorf("is not valid JSON: line %d: %w", 1+bytes.Count(content[:syntax.Offset-1], []byte("\n")), err)
	case isMismatch && mismatch.Type == reflect.TypeFor[timestamp]():
		return fmt.Errorf("has %.60s in %s, which must be a time from 1970 on such as 2030-01-31T09:30:00Z",
			mismatch.Value, mismatch.Field)
	case isMismatch && strings.Contains(mismatch.Field, "."):
		return fmt.Errorf("has the wrong type of value in %s: %s", mismatch.Field, mismatch.Value)
	default:
		return errForeign
	}
}
