package access

import "github.com/statusportal/portal/domain/fault"

// An Actor is whoever makes a change: an operator, an API token, a command on
// the host or the portal itself.
type Actor struct {
	// ID is the same for an operator however they signed in, and is never reused.
	ID string `json:"id"`
	// Name is an operator's sign-in address or a token's name. It is never public.
	Name string `json:"name"`
	Role Role   `json:"role"`
}

// System is the portal itself, which starts and ends what is scheduled.
func System() Actor { return Actor{ID: "system", Name: "system", Role: Admin} }

// Host is a command that works on the database directly.
func Host() Actor { return Actor{ID: "host", Name: "command line", Role: Admin} }

// Require returns a [fault.Forbidden] error unless the actor's role covers needed.
func (a Actor) Require(needed Role) error {
	if a.Role.Covers(needed) {
		return nil
	}
	return fault.New(fault.Forbidden, "This needs the role %s, and you have %s.", needed, a.Role)
}
