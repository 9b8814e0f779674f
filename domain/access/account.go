package access

import (
	"strings"
	"time"
)

// The start of an [Actor.ID] says what kind of actor it is.
const (
	OperatorIDPrefix = "user_"
	TokenIDPrefix    = "token_"
)

// IsOperator reports whether the actor is a person who signed in.
func (a Actor) IsOperator() bool { return strings.HasPrefix(a.ID, OperatorIDPrefix) }

// IsToken reports whether the actor is an API token.
func (a Actor) IsToken() bool { return strings.HasPrefix(a.ID, TokenIDPrefix) }

// A User is an operator's account, without its secrets.
type User struct {
	ID    string
	Email string
	Role  Role
	// Enrolled is false from a reset in the console until its link is used.
	Enrolled          bool
	RecoveryCodesLeft int
	// ClosedUntil is zero unless wrong codes have closed the account's sign-in.
	ClosedUntil time.Time
	CreatedAt   time.Time
	// SignedInAt is the latest sign-in; zero if there has been none.
	SignedInAt time.Time
}

// An Invitation is an enrolment link that has not been used yet.
type Invitation struct {
	ID    string
	Email string
	Role  Role
	// IsReset marks a link that restores an account instead of creating one.
	IsReset   bool
	CreatedBy string
	CreatedAt time.Time
	ExpiresAt time.Time
}

// A Token is an API token, without its secret.
type Token struct {
	ID        string
	Name      string
	Role      Role
	CreatedBy string
	CreatedAt time.Time
	// ExpiresAt is zero for a token that never expires.
	ExpiresAt time.Time
}
