package config

import (
	"bytes"
	"errors"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
)

// A Draft is a portal.yaml that a program writes. Its texts come from
// [AsLabel] and [AsDescription], so that they read back as they are.
type Draft struct {
	// Title and Zone are empty for the default.
	Title, Zone string
	Components  []status.Component
	Groups      []status.Group
}

// AsLabel returns the nearest to text that portal.yaml can hold as a title, label or group.
func AsLabel(text redact.Text) string { return fit(text, maxLabel) }

// AsDescription is [AsLabel] for a description.
func AsDescription(text redact.Text) string { return fit(text, maxDescription) }

// IsZone reports whether portal.yaml takes name as a time zone.
func IsZone(name string) bool {
	_, ok := parseZone(name)
	return ok
}

// fit makes one line of at most limit characters that refers to no variable.
// The file has no escape for ${NAME}, so a word joiner, which does not show, parts the $ from the {.
func fit(text redact.Text, limit int) string {
	joiners := len(variablePattern.FindAllString(text.Shorten(limit).String(), -1))
	line := strings.Join(strings.FieldsFunc(text.Shorten(limit-joiners).String(), unicode.IsControl), " ")
	return variablePattern.ReplaceAllStringFunc(strings.TrimSpace(line), func(reference string) string {
		return "$\u2060" + reference[1:]
	})
}

// Encode returns the file, once it has proved to be valid.
func (d Draft) Encode() ([]byte, error) {
	type entry struct {
		ID          string `yaml:"id"`
		Label       string `yaml:"label"`
		Group       string `yaml:"group,omitempty"`
		Description string `yaml:"description,omitempty"`
	}
	var file struct {
		Page struct {
			Title    string `yaml:"title,omitempty"`
			Timezone string `yaml:"timezone,omitempty"`
		} `yaml:"page,omitempty"`
		// An empty list is written too, or the built-in components would apply.
		Components []entry `yaml:"components"`
		Groups     []entry `yaml:"groups,omitempty"`
	}
	file.Page.Title, file.Page.Timezone = d.Title, d.Zone
	for _, c := range d.Components {
		file.Components = append(file.Components, entry{ID: c.ID, Label: c.Label, Group: c.Group, Description: c.Description})
	}
	for _, g := range d.Groups {
		file.Groups = append(file.Groups, entry{ID: g.ID, Label: g.Label, Description: g.Description})
	}

	var content bytes.Buffer
	encoder := yaml.NewEncoder(&content)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(file), encoder.Close()); err != nil {
		return nil, err
	}
	if content.Len() > MaxFileSize {
		return nil, errors.New("there are more components than fit into " + DefaultFile)
	}
	_, _, err := decode(DefaultFile, content.Bytes(), nil)
	return content.Bytes(), err
}
