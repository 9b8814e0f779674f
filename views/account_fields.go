package views

import (
	"fmt"
	"maps"
	"net/url"

	"github.com/a-h/templ"

	"github.com/statusportal/portal/domain/access"
)

func emailField() field { return field{name: "email", label: "Email address", subject: "The address"} }

// newPasswordFields returns the field for a new password, and the one that repeats it.
func newPasswordFields(name, label string, minLength int) (password, again field) {
	hint := fmt.Sprintf("At least %d characters. A few unrelated words work well.", minLength)
	return field{name: name, label: label, hint: hint},
		field{name: name + "Again", label: label + " again", subject: "The two passwords"}
}

func newPasswordAttributes(minLength int) templ.Attributes {
	return templ.Attributes{"type": "password", "autocomplete": "new-password", "minlength": minLength}
}

func roleField() field {
	return field{
		name: "role", label: "Role", subject: "The role",
		hint: "ADMIN may change everything. MAINTAINER reads the overview and its history. SERVICE is for programs.",
	}
}

func roleOptions() []option {
	var options []option
	for _, role := range []access.Role{access.Admin, access.Maintainer, access.Service} {
		options = append(options, option{string(role), string(role)})
	}
	return options
}

// withDefaults fills in the fields that were not posted.
func (f Form) withDefaults(defaults url.Values) Form {
	values := url.Values{}
	maps.Copy(values, defaults)
	maps.Copy(values, f.Values)
	return Form{Values: values, Problem: f.Problem}
}
