package views

import (
	"net/url"
	"slices"

	"github.com/a-h/templ"

	"github.com/statusportal/portal/domain/fault"
)

// A Form is what was typed, and what was wrong with it. Its fields are named
// as in the JSON API, so that an error finds its field.
type Form struct {
	url.Values

	// Problem is nil if nothing was wrong.
	Problem *fault.Error
}

// A field describes one control.
type field struct {
	name, label string
	// subject begins the sentence of an error; empty for the label.
	subject string
	hint    string
}

// An option is one of the values that a control offers.
type option struct{ value, label string }

func (f Form) holds(name, value string) bool { return slices.Contains(f.Values[name], value) }

func (f Form) isAtFault(control field) bool {
	return f.Problem != nil && f.Problem.Field == control.name
}

// problemSentence words the problem for a form with these fields.
func (f Form) problemSentence(fields ...field) string {
	if f.Problem.Field == "" {
		return f.Problem.Message
	}
	subject := f.Problem.Field
	if i := slices.IndexFunc(fields, f.isAtFault); i >= 0 {
		if subject = fields[i].subject; subject == "" {
			subject = fields[i].label
		}
	}
	return subject + " " + f.Problem.Message + "."
}

// attributes ties a control to its label, its hint and its error.
func (f Form) attributes(control field) templ.Attributes {
	attributes := templ.Attributes{"id": control.name, "name": control.name}
	if f.isAtFault(control) {
		attributes["aria-invalid"], attributes["aria-describedby"] = "true", control.name+"-problem"
	} else if control.hint != "" {
		attributes["aria-describedby"] = control.name + "-hint"
	}
	return attributes
}
