package views

import (
	"fmt"
	"slices"

	"github.com/statusportal/portal/domain/access"
)

// An Enrolment is what the holder of a one-time link is shown.
type Enrolment struct {
	// Email is empty for the first admin, who chooses it.
	Email string
	Role  access.Role
	// KeyURI is the otpauth:// address of Key.
	KeyURI, Key       string
	MinPasswordLength int
}

func (e Enrolment) purpose() string {
	if e.Email == "" {
		return "You are this portal’s first admin. You will sign in with a password and a code from an authenticator app."
	}
	return fmt.Sprintf("You have the role %s. You will sign in with a password and a code from an authenticator app.", e.Role)
}

// keyGroups splits the key into fours, which are easier to type from.
func (e Enrolment) keyGroups() []string {
	var fours []string
	for four := range slices.Chunk([]byte(e.Key), 4) {
		fours = append(fours, string(four))
	}
	return fours
}
