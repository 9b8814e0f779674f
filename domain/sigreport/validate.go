package sigreport

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/sigobserve"
)

// maxDurationMs is a day.
const maxDurationMs = 24 * 60 * 60 * 1000

// Validate returns a [fault.Field] error for the first field that the portal would
// refuse. It never repeats a value, which may be the bytes of an identity.
func (e Event) Validate() error {
	if _, err := ParsePrincipal(e.Principal); err != nil {
		return err
	}
	return e.validateRest()
}

// validateRest checks all but the principal.
func (e Event) validateRest() error {
	switch {
	case !slices.Contains(sigobserve.Ops(), e.Op):
		return notAmong("op", sigobserve.Ops())
	case e.Role != "" && !slices.Contains(sigobserve.Roles(), e.Role):
		return notAmong("role", sigobserve.Roles())
	case !slices.Contains(sigobserve.Outcomes(), e.Outcome):
		return notAmong("outcome", sigobserve.Outcomes())
	case !(e.DurationMs >= 0 && e.DurationMs <= maxDurationMs):
		return badDuration()
	case e.Path != "" && !slices.Contains(sigobserve.Paths(), e.Path):
		return notAmong("path", sigobserve.Paths())
	case e.Cache != "" && !slices.Contains(sigobserve.CacheResults(), e.Cache):
		return notAmong("cache", sigobserve.CacheResults())
	default:
		return nil
	}
}

// ParsePrincipal returns up to 64 hexadecimal digits in lower case, or a [fault.Field] error.
func ParsePrincipal(text string) (string, error) {
	var digits [sha256.Size * 2]byte
	var sum [sha256.Size]byte
	// A zero makes up an odd number of digits.
	length := copy(digits[:], text)
	if length%2 == 1 {
		digits[length], length = '0', length+1
	}
	if _, err := hex.Decode(sum[:], digits[:length]); err != nil || len(text) > len(digits) {
		return "", fault.Field("principal", "must be up to 64 hexadecimal digits: the SHA-256 of an identity")
	}
	if hex.Encode(digits[:], sum[:]); string(digits[:len(text)]) == text {
		return text, nil
	}
	return string(digits[:len(text)]), nil
}

func badDuration() error {
	return fault.Field("durationMs", "must be a number from 0 to %d", maxDurationMs)
}

func notAmong[T ~string](field string, words []T) error {
	list := make([]string, len(words))
	for i, word := range words {
		list[i] = string(word)
	}
	return fault.Field(field, "must be one of %s", strings.Join(list, ", "))
}
