// Package fault defines the errors that are fit to show to a caller.
// Any other error is a defect, which is logged and never shown.
package fault

import (
	"errors"
	"fmt"
	"time"
)

// A Code classifies an error. It is the errorCode of an HTTP problem.
type Code string

// The codes that callers can branch on.
const (
	Malformed       Code = "MALFORMED_REQUEST"
	Invalid         Code = "VALIDATION_FAILED"
	KeyReused       Code = "IDEMPOTENCY_KEY_REUSED"
	Unauthenticated Code = "UNAUTHENTICATED"
	Forbidden       Code = "FORBIDDEN"
	NotFound        Code = "NOT_FOUND"
	NotAllowed      Code = "METHOD_NOT_ALLOWED"
	Conflict        Code = "CONFLICT"
	TooLarge        Code = "PAYLOAD_TOO_LARGE"
	RateLimited     Code = "RATE_LIMITED"
	Unavailable     Code = "SERVICE_UNAVAILABLE"
	Internal        Code = "INTERNAL_ERROR"
)

// An Error has a code and a message for whoever made the request.
type Error struct {
	Code Code
	// Field names the input at fault, if there is one, as the JSON API spells it.
	Field string
	// Message never repeats free text, which may hold a secret. With a Field
	// it continues a sentence that begins with that field's name.
	Message string
	// RetryAfter is how long to wait before trying again; zero if unknown.
	RetryAfter time.Duration
	// Cause is for the log alone, and is left out of [Error.Error].
	Cause error
}

// New returns an error with a formatted message.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Field returns an [Invalid] error such as Field("reason", "is required").
func Field(name, format string, args ...any) *Error {
	return &Error{Code: Invalid, Field: name, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string {
	if e.Field == "" {
		return e.Message
	}
	return e.Field + " " + e.Message
}

func (e *Error) Unwrap() error { return e.Cause }

// CodeOf returns the code of err: empty for nil, and [Internal] if it has none.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Code
	}
	return Internal
}
