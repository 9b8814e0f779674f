package config

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// maxLabel is the length in characters of the longest title, label or group.
const maxLabel = 100

// scalar returns a single value with its variables expanded and the spaces
// around it removed. YAML's own types play no part: "off" and 2024 are text
// where text is wanted. It is not ok if v is left out or has a problem.
func (v value) scalar(wanted string) (text string, ok bool) {
	if !v.is(yaml.ScalarNode, wanted) {
		return "", false
	}
	if v.needs != nil {
		text = v.doc.variables.expandForProbe(v.node.Value, v.isPublic)
		return strings.TrimSpace(text), v.needs.note(v.node.Value, v.doc.variables)
	}
	text, unset := v.doc.variables.expand(v.node.Value, v.isPublic)
	for _, name := range unset {
		v.report("refers to the variable %s, which is not set", name)
	}
	return strings.TrimSpace(text), len(unset) == 0
}

// text returns optional text, for which being empty is the same as being left out.
func (v value) text() (text string, ok bool) {
	text, ok = v.scalar("text")
	return text, ok && text != ""
}

// label returns a short line of text that is shown as it is.
func (v value) label(fallback string) string {
	text, ok := v.public().text()
	switch {
	case !ok:
		return fallback
	case !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl):
		v.report("must be one line of text, without control characters")
	case utf8.RuneCountInString(text) > maxLabel:
		v.report("must be at most %d characters long", maxLabel)
	}
	return text
}

// parsed returns what parse makes of a single value, or else fallback. Numbers
// and the like count as public: hiding every "200" would garble honest text.
func parsed[T any](v value, fallback T, wanted string, parse func(string) (T, bool)) T {
	text, ok := v.public().scalar(wanted)
	if !ok {
		return fallback
	}
	result, ok := parse(text)
	if !ok {
		v.report("must be %s, not %s", wanted, v.written())
		return fallback
	}
	return result
}

func (v value) integer(fallback, least, most int) int {
	wanted := "a whole number from " + strconv.Itoa(least) + " to " + strconv.Itoa(most)
	return parsed(v, fallback, wanted, func(text string) (int, bool) {
		number, err := strconv.Atoi(text)
		return number, err == nil && least <= number && number <= most
	})
}

func (v value) number(fallback, least, most float64) float64 {
	wanted := "a number from " + strconv.FormatFloat(least, 'f', -1, 64) + " to " + strconv.FormatFloat(most, 'f', -1, 64)
	return parsed(v, fallback, wanted, func(text string) (float64, bool) {
		number, err := strconv.ParseFloat(text, 64)
		return number, err == nil && least <= number && number <= most
	})
}

func (v value) boolean(fallback bool) bool {
	return choice(v, strconv.FormatBool(fallback), "true", "false") == "true"
}

// choice returns one of two or more lower-case options, matched without regard to case.
func choice[T ~string](v value, fallback T, options ...T) T {
	names := make([]string, len(options))
	for i, option := range options {
		names[i] = string(option)
	}
	return parsed(v, fallback, enumerate(names, "or"), func(text string) (T, bool) {
		option := T(strings.ToLower(text))
		return option, slices.Contains(options, option)
	})
}

// enumerate joins words as in "a, b or c".
func enumerate(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}
