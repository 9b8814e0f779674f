package sigobserve

import (
	"errors"
	"fmt"
	"time"
)

// ErrSignatureThrottled is wrapped by every refusal of a [Gate].
var ErrSignatureThrottled = errors.New("signature operations are throttled")

// A Gate decides whether a principal may make one more metered call.
type Gate interface {
	// Allow returns nil, or an error that wraps a [*ThrottledError].
	Allow(principal string) error
}

// A ThrottledError is a refusal, with how long to wait.
type ThrottledError struct {
	Level      Level
	RetryAfter time.Duration
}

func (e *ThrottledError) Error() string {
	return fmt.Sprintf("%v (%s): retry after %v", ErrSignatureThrottled, e.Level, e.RetryAfter)
}

func (*ThrottledError) Unwrap() error { return ErrSignatureThrottled }
