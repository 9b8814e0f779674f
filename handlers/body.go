package handlers

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/fault"
)

const (
	maxBody = 1 << 20
	// maxFieldName is how much of an unknown field's name an error repeats.
	maxFieldName = 60
)

// limitedBody returns the request's body, which fails past maxBody.
func limitedBody(c echo.Context) io.ReadCloser {
	return http.MaxBytesReader(c.Response().Writer, c.Request().Body, maxBody)
}

func bodyError(err error) error {
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return fault.New(fault.TooLarge, "The request body must be at most 1 MiB.")
	}
	return fault.New(fault.Malformed, "The request could not be read.")
}

func parseForm(c echo.Context) error {
	c.Request().Body = limitedBody(c)
	if err := c.Request().ParseForm(); err != nil {
		return bodyError(err)
	}
	return nil
}

// readBody returns the request's body without a byte-order mark or surrounding space.
func readBody(c echo.Context) ([]byte, error) {
	body, err := io.ReadAll(limitedBody(c))
	if err != nil {
		return nil, bodyError(err)
	}
	return bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff"))), nil
}

// decodeJSON reads the body into a struct. It ignores Content-Type, which curl
// gets wrong by default, and takes an empty body for an empty object.
func (s *server) decodeJSON(c echo.Context, into any) error {
	body, err := readBody(c)
	switch {
	case err != nil:
		return err
	case len(body) == 0:
		return nil
	case !utf8.Valid(body):
		return fault.New(fault.Malformed, "The body must be encoded as UTF-8.")
	case body[0] != '{':
		return fault.New(fault.Malformed, "The body must be a JSON object with the fields %s.", fieldNames(into))
	}

	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return s.jsonError(err, into)
	}
	if decoder.InputOffset() < int64(len(body)) {
		return fault.New(fault.Malformed, "The body must be one JSON object, with nothing after it.")
	}
	return checkEachFieldOnce(body, "")
}

// checkEachFieldOnce takes an object that has decoded. The decoder lets the last
// of two values win, which could widen a pause or make it endless.
func checkEachFieldOnce(object []byte, prefix string) error {
	decoder := json.NewDecoder(bytes.NewReader(object))
	var seen []string
	for _, err := decoder.Token(); err == nil && decoder.More(); {
		key, _ := decoder.Token()
		name, _ := key.(string)
		if slices.ContainsFunc(seen, func(other string) bool { return strings.EqualFold(name, other) }) {
			return fault.Field(prefix+name, "must be given only once")
		}
		seen = append(seen, name)

		var value json.RawMessage
		if err = decoder.Decode(&value); err == nil && value[0] == '{' {
			if err := checkEachFieldOnce(value, prefix+name+"."); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *server) jsonError(err error, into any) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fault.Field(mismatch.Field, "must be %s", jsonKind(into, mismatch.Field))
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fault.New(fault.Malformed, "The body is not valid JSON at byte %d: %v.", syntax.Offset, syntax)
	}
	// The decoder has no type for this error.
	if quoted, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		name, _ := strconv.Unquote(quoted)
		name = s.Redactor().Redact(name).Shorten(maxFieldName).Or("That")
		return fault.Field(name, "is not a field here; the fields are %s", fieldNames(into))
	}
	return fault.New(fault.Malformed, "The body is not valid JSON: it ends too soon.")
}

// jsonKind goes by the field, as the decoder's error may be about one item of a list.
// A path such as "pause.scope" names a field within another.
func jsonKind(into any, path string) string {
	kind := reflect.TypeOf(into).Elem()
	for name := range strings.SplitSeq(path, ".") {
		field, ok := kind.FieldByNameFunc(func(field string) bool { return strings.EqualFold(field, name) })
		if !ok {
			return "of another type"
		}
		if kind = field.Type; kind.Kind() == reflect.Pointer {
			kind = kind.Elem()
		}
		if kind.Kind() != reflect.Struct {
			break
		}
	}
	switch kind.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number"
	case reflect.Slice:
		return "a list of strings"
	case reflect.Struct:
		return "an object"
	default:
		return "a string"
	}
}

func fieldNames(into any) string { return fieldNamesOf(reflect.TypeOf(into).Elem()) }

// fieldNamesOf also lists those of an object within, as the decoder does not say where an unknown field was.
func fieldNamesOf(object reflect.Type) string {
	var names []string
	for field := range object.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Type.Kind() == reflect.Pointer && field.Type.Elem().Kind() == reflect.Struct {
			name += " (with " + fieldNamesOf(field.Type.Elem()) + ")"
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}
