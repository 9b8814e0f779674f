// Package sigobserve is the hook through which each signature operation raises
// one event. It imports only the standard library.
package sigobserve

import "time"

// An Op is a kind of operation.
type Op string

// The operations.
const (
	OpGetSigner                  Op = "get_signer"
	OpRegisterSigner             Op = "register_signer"
	OpRegisterIdentityDescriptor Op = "register_identity_descriptor"
	OpIsMe                       Op = "is_me"
	OpGetAuditInfo               Op = "get_audit_info"
	OpBind                       Op = "bind"
	OpOwnerVerifier              Op = "owner_verifier"
	OpIssuerVerifier             Op = "issuer_verifier"
	OpAuditorVerifier            Op = "auditor_verifier"
	OpSign                       Op = "sign"
	OpVerify                     Op = "verify"
	// OpEscalation is a principal's change of level, up or down.
	OpEscalation Op = "escalation"
)

// A Role is what an identity is to a transaction.
type Role string

// The roles.
const (
	RoleOwner   Role = "owner"
	RoleIssuer  Role = "issuer"
	RoleAuditor Role = "auditor"
	RoleUnknown Role = "unknown"
)

// An Outcome is how an operation ended.
type Outcome string

// The outcomes.
const (
	OutcomeOK Outcome = "ok"
	// OutcomeError means that the operation broke.
	OutcomeError Outcome = "error"
	// OutcomeInvalid means that a signature was rejected.
	OutcomeInvalid Outcome = "invalid"
	// OutcomeThrottled means that a [Gate] refused the operation.
	OutcomeThrottled Outcome = "throttled"
)

// A Path is how a signer was found.
type Path string

// The paths, from the quickest.
const (
	PathCache    Path = "cache"
	PathRouted   Path = "routed"
	PathFallback Path = "fallback"
)

// A CacheResult says whether the signer cache had an identity.
type CacheResult string

// The cache results.
const (
	CacheHit  CacheResult = "hit"
	CacheMiss CacheResult = "miss"
)

// A Level is how far a principal is throttled.
type Level string

// The levels, from the mildest.
const (
	LevelNormal  Level = "normal"
	LevelSoft    Level = "soft"
	LevelBlocked Level = "blocked"
)

// A Reason is why a principal changed its level.
type Reason string

// The reasons.
const (
	ReasonRate                 Reason = "rate"
	ReasonInvalidSignatureRate Reason = "invalid_signature_rate"
	ReasonErrorRate            Reason = "error_rate"
	ReasonBlockExpired         Reason = "block_expired"
	ReasonQuietPeriod          Reason = "quiet_period"
	ReasonReleased             Reason = "released"
)

// An Event is one operation. It never holds the bytes of an identity.
type Event struct {
	Op Op
	// Principal is the SHA-256 of the identity, in hexadecimal. It is empty for an
	// operation over several identities, which is never tracked or throttled.
	Principal string
	Role      Role
	Outcome   Outcome
	Duration  time.Duration
	// Metered reports that the operation passed a [Gate].
	Metered bool

	// The rest are zero where they do not apply.

	Path  Path
	Cache CacheResult
	Err   error
	// Level and Reason are those of an [OpEscalation], and Previous is the level that it left.
	Level, Previous Level
	Reason          Reason
}

// An Observer is told of each event. It is called on the operation's own
// goroutine, so it must be quick and safe for concurrent use.
type Observer interface {
	// Observe receives the event of a finished operation.
	Observe(Event)
}
