package views

import (
	"fmt"

	"github.com/a-h/templ"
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
