package sigobserve

// Ops lists the operations, the commonest first.
func Ops() []Op {
	return []Op{
		OpVerify, OpSign, OpGetSigner, OpOwnerVerifier, OpIssuerVerifier, OpAuditorVerifier,
		OpIsMe, OpGetAuditInfo, OpBind, OpRegisterSigner, OpRegisterIdentityDescriptor, OpEscalation,
	}
}

// Roles lists the roles, with [RoleUnknown] last.
func Roles() []Role { return []Role{RoleOwner, RoleIssuer, RoleAuditor, RoleUnknown} }

// Outcomes lists the outcomes.
func Outcomes() []Outcome {
	return []Outcome{OutcomeOK, OutcomeError, OutcomeInvalid, OutcomeThrottled}
}

// Paths lists the paths.
func Paths() []Path { return []Path{PathCache, PathRouted, PathFallback} }

// CacheResults lists the cache results.
func CacheResults() []CacheResult { return []CacheResult{CacheHit, CacheMiss} }
