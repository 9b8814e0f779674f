package auth

import (
	"net/mail"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/statusportal/portal/domain/fault"
)

const maxEmailLength = 254

// parseEmail returns a sign-in address in the one form in which it is stored.
func parseEmail(typed string) (string, error) {
	email := fold(typed)
	parsed, err := mail.ParseAddress(email)
	if err != nil || parsed.Address != email || len(email) > maxEmailLength || !printable(typed) {
		return "", fault.Field("email", "must be an address such as name@example.com, of at most %d characters", maxEmailLength)
	}
	return email, nil
}

// printable reports whether a name, surrounding spaces aside, is one line with nothing invisible in it.
func printable(typed string) bool {
	invisible := func(r rune) bool { return !unicode.IsPrint(r) }
	return utf8.ValidString(typed) && !strings.ContainsFunc(strings.TrimSpace(typed), invisible)
}

// fold removes the differences that matching ignores: case and surrounding spaces.
func fold(typed string) string { return strings.ToLower(strings.TrimSpace(typed)) }
