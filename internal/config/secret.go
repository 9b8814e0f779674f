package config

const secretPlaceholder = "[REDACTED]"

// A Secret is a value that prints, logs and marshals as a placeholder. The
// zero Secret is not set.
type Secret struct {
	// A pointer, because fmt looks into unexported fields without calling their methods.
	value *string
}

// NewSecret wraps value. An empty one gives the zero Secret.
func NewSecret(value string) Secret {
	if value == "" {
		return Secret{}
	}
	return Secret{value: &value}
}

// IsSet reports whether there is a value.
func (s Secret) IsSet() bool { return s.value != nil }

// Reveal returns the value, or the empty string if there is none.
func (s Secret) Reveal() string {
	if s.value == nil {
		return ""
	}
	return *s.value
}

// String returns the placeholder.
func (Secret) String() string { return secretPlaceholder }

// MarshalText returns the placeholder.
func (Secret) MarshalText() ([]byte, error) { return []byte(secretPlaceholder), nil }
