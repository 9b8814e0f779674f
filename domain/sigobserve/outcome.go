package sigobserve

import (
	"context"
	"errors"
)

var (
	// ErrInvalidSignature marks the rejection of a signature.
	ErrInvalidSignature = errors.New("invalid signature")
	// ErrNoVerdict marks a verification that broke before it could judge the signature.
	ErrNoVerdict = errors.New("the signature could not be checked")
)

// OutcomeOf returns the outcome of an operation that returned err. A refusal
// stays a refusal, whatever else err wraps.
func OutcomeOf(err error) Outcome {
	switch {
	case err == nil:
		return OutcomeOK
	case errors.Is(err, ErrSignatureThrottled):
		return OutcomeThrottled
	case errors.Is(err, ErrInvalidSignature):
		return OutcomeInvalid
	default:
		return OutcomeError
	}
}

// verdictOf is [OutcomeOf] for a verifier. Every library has its own error for a
// bad signature, so one that is not known to be a breakdown is a rejection.
func verdictOf(err error) Outcome {
	outcome := OutcomeOf(err)
	if outcome == OutcomeError && !isBreakdown(err) {
		return OutcomeInvalid
	}
	return outcome
}

func isBreakdown(err error) bool {
	// Network, file and system call errors have this method, as has a missed deadline.
	var system interface{ Timeout() bool }
	return errors.Is(err, ErrNoVerdict) || errors.Is(err, context.Canceled) || errors.As(err, &system)
}
