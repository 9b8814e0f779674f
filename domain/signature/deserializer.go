package signature

import "github.com/statusportal/portal/domain/sigobserve"

// A Deserializer turns identities into verifiers. It has no gate, clock or trust
// store, so any two nodes reach the same verdict on one signature. Whether a
// certificate is current and from a trusted issuer is the caller's question.
type Deserializer struct {
	observer sigobserve.Observer
}

// NewDeserializer returns a deserializer that reports to observer, which may be nil.
func NewDeserializer(observer sigobserve.Observer) *Deserializer {
	return &Deserializer{observer: observer}
}

// OwnerVerifier returns the verifier of id, as an owner.
func (d *Deserializer) OwnerVerifier(id Identity) (Verifier, error) {
	c := begin(d.observer, sigobserve.OpOwnerVerifier, sigobserve.RoleOwner, id)
	return d.verifier(&c, id)
}

// IssuerVerifier returns the verifier of id, as an issuer.
func (d *Deserializer) IssuerVerifier(id Identity) (Verifier, error) {
	c := begin(d.observer, sigobserve.OpIssuerVerifier, sigobserve.RoleIssuer, id)
	return d.verifier(&c, id)
}

// AuditorVerifier returns the verifier of id, as an auditor.
func (d *Deserializer) AuditorVerifier(id Identity) (Verifier, error) {
	c := begin(d.observer, sigobserve.OpAuditorVerifier, sigobserve.RoleAuditor, id)
	return d.verifier(&c, id)
}

func (d *Deserializer) verifier(c *call, id Identity) (Verifier, error) {
	parsed, err := id.parse()
	if err != nil {
		return nil, c.end(err)
	}
	return sigobserve.InstrumentVerifier(keyVerifier{parsed.key}, d.observer, c.event.Principal, c.event.Role), c.end(nil)
}
