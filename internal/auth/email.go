package auth

import (
	"net/mail"
	"strings"

	"github.com/statusportal/portal/domain/fault"
)

const maxEmailLength = 254

// parseEmail returns a sign-in address in the one form in which it is stored.
func parseEmail(typed string) (string, error) {
	email := fold(typed)
	if len(email) <= maxEmailLength {
		if parsed, err := mail.ParseAddress(strings.TrimSpace(typed)); err == nil && fold(parsed.Address) == email {
			return email, nil
		}
	}
	return "", fault.Field("email", "must be an address such as name@example.com, of at most %d characters", maxEmailLength)
}

// fold removes the differences that matching ignores: case and surrounding spaces.
func fold(typed string) string { return strings.ToLower(strings.TrimSpace(typed)) }
