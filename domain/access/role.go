// Package access says who is acting and what they may do.
package access

import (
	"strings"

	"github.com/statusportal/portal/domain/fault"
)

// A Role may do all that the roles below it may.
type Role string

// The roles, highest first.
const (
	Admin      Role = "ADMIN"
	Maintainer Role = "MAINTAINER"
	Service    Role = "SERVICE"
)

// ParseRole reads a role without regard to case or surrounding spaces.
func ParseRole(text string) (Role, error) {
	role := Role(strings.ToUpper(strings.TrimSpace(text)))
	if role.rank() == 0 {
		return "", fault.Field("role", "must be one of %s, %s or %s", Admin, Maintainer, Service)
	}
	return role, nil
}

// Covers reports whether r may do what needed may.
func (r Role) Covers(needed Role) bool { return r.rank() > 0 && r.rank() >= needed.rank() }

func (r Role) rank() int {
	switch r {
	case Admin:
		return 3
	case Maintainer:
		return 2
	case Service:
		return 1
	default:
		return 0
	}
}
