// Package probe finds out whether dependencies work, by connecting to them.
//
// A [Runner] probes each [Spec] on its own schedule, damps the results into a
// state, and keeps a diagnostic for operators. Every probe opens a new
// connection, so it sees what a new client would see.
package probe

import (
	"log/slog"
	"time"

	"github.com/statusportal/portal/domain/status"
)

// What a dependency gets unless it says otherwise.
const (
	DefaultInterval  = 30 * time.Second
	DefaultTimeout   = 5 * time.Second
	DefaultFailAfter = 2
)

// A Spec says how to probe one dependency. It is never modified. It may hold
// credentials, so it prints and logs as its id.
type Spec struct {
	status.Dependency
	// Target is what [ParseTarget] accepts. Anything else makes the dependency misconfigured.
	Target string
	// ConfigKeys are the variables that it refers to. It is probed only if all are set.
	ConfigKeys []status.ConfigKey
	// Interval, Timeout and FailAfter must be positive.
	Interval, Timeout time.Duration
	FailAfter         int
	// SlowAfter is zero if no answer counts as slow.
	SlowAfter time.Duration
	// Remediation is the operator's advice, shown before the portal's own.
	Remediation string
	Expect      Expect

	Request Request
	// Query is for PostgreSQL; empty for SELECT 1.
	Query string
	// Record is the type to look up for DNS; empty for any address.
	Record RecordType
	// Resolver is the host and port to ask for DNS; empty for the system's.
	Resolver string
	// ServerName is the name to ask for and verify for TLS; empty for the target's host.
	ServerName string
	// Authorities are PEM certificates to trust in place of the system's.
	Authorities string
}

// A Request is what an HTTP probe sends. The zero Request is a GET that follows redirects.
type Request struct {
	Method         string
	Headers        map[string]string
	Body           string
	StopAtRedirect bool
}

// Expect is what an answer must be like. A zero field asks for nothing special.
type Expect struct {
	// Statuses are the HTTP statuses that count as success, in place of any 2xx.
	Statuses []int
	// Contains is text in the HTTP body, a DNS record or a value that the query returns.
	Contains string
	// CertDays is how many days before its certificate ends a dependency is degraded.
	CertDays int
}

// String returns the id.
func (s Spec) String() string { return s.ID }

// LogValue returns the id.
func (s Spec) LogValue() slog.Value { return slog.StringValue(s.ID) }

// Obstacle returns why the dependency cannot be probed, or nil if it can. The
// error names variables and repeats no value.
func (s Spec) Obstacle() error {
	if unset := s.unsetKeys(); len(unset) > 0 {
		return unsetError(unset)
	}
	_, err := ParseTarget(s.Target)
	return err
}

func (s Spec) unsetKeys() []string {
	var unset []string
	for _, key := range s.ConfigKeys {
		if !key.Configured {
			unset = append(unset, key.Key)
		}
	}
	return unset
}
