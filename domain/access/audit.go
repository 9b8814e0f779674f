package access

import (
	"time"

	"github.com/statusportal/portal/domain/redact"
)

// An AuditEntry records one write or one attempt to sign in.
type AuditEntry struct {
	// ID rises with each entry. The store assigns it.
	ID    int64
	At    time.Time
	Actor Actor
	// Address is the client's IP address; empty for a command on the host.
	Address string
	// Action is a noun and a verb, such as "pause.activate".
	Action string
	// Target is what was acted on: a scope, a component, an operator or a token.
	Target string
	Detail redact.Text
}

// A Caller is an actor together with where their request came from.
type Caller struct {
	Actor
	Address string
}

// Audit returns the entry for something that the caller did.
func (c Caller) Audit(now time.Time, action, target string, detail redact.Text) AuditEntry {
	return AuditEntry{At: now, Actor: c.Actor, Address: c.Address, Action: action, Target: target, Detail: detail}
}
