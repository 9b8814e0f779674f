package signature

import (
	"context"
	"fmt"

	"github.com/statusportal/portal/domain/sigobserve"
)

// A Service is the face that a [Provider] and a [Deserializer] show to clients.
// Where the caller picks the identity it asks the gate first, and a refusal is an
// error that wraps a [*sigobserve.ThrottledError].
type Service struct {
	provider     *Provider
	deserializer *Deserializer
	gate         sigobserve.Gate
}

// NewService returns a service whose events go to the observers of provider and
// deserializer. With a nil gate nothing is refused and nothing is metered.
func NewService(provider *Provider, deserializer *Deserializer, gate sigobserve.Gate) *Service {
	return &Service{provider: provider, deserializer: deserializer, gate: gate}
}

// OwnerVerifier is [Deserializer.OwnerVerifier] behind the gate.
func (s *Service) OwnerVerifier(id Identity) (Verifier, error) {
	return s.verifier(sigobserve.OpOwnerVerifier, sigobserve.RoleOwner, id)
}

// IssuerVerifier is [Deserializer.IssuerVerifier] behind the gate.
func (s *Service) IssuerVerifier(id Identity) (Verifier, error) {
	return s.verifier(sigobserve.OpIssuerVerifier, sigobserve.RoleIssuer, id)
}

// RegisterSigner is [Provider.RegisterSigner] behind the gate.
func (s *Service) RegisterSigner(id Identity, signer Signer) error {
	c := s.provider.begin(sigobserve.OpRegisterSigner, id)
	if err := s.admit(&c, id); err != nil {
		return c.end(err)
	}
	return c.end(s.provider.registry.setSigner(id, signer))
}

// RegisterIdentityDescriptor is [Provider.RegisterIdentityDescriptor] behind the gate.
func (s *Service) RegisterIdentityDescriptor(d Descriptor) error {
	c := s.provider.begin(sigobserve.OpRegisterIdentityDescriptor, d.Identity)
	if err := s.admit(&c, d.Identity); err != nil {
		return c.end(err)
	}
	return c.end(s.provider.registry.describe(d))
}

// GetAuditInfo is [Provider.GetAuditInfo] behind the gate.
func (s *Service) GetAuditInfo(id Identity) ([]byte, error) {
	c := s.provider.begin(sigobserve.OpGetAuditInfo, id)
	if err := s.admit(&c, id); err != nil {
		return nil, c.end(err)
	}
	info, err := s.provider.registry.auditInfo(id)
	return info, c.end(err)
}

// Bind is [Provider.Bind] behind the gate, charged to longTerm.
func (s *Service) Bind(longTerm, ephemeral Identity) error {
	c := s.provider.begin(sigobserve.OpBind, longTerm)
	if err := s.admit(&c, longTerm); err != nil {
		return c.end(err)
	}
	return c.end(s.provider.registry.bind(longTerm, ephemeral))
}

// GetSigner is not gated: a few of the node's own identities sign everything, so
// one bucket would cap the whole node.
func (s *Service) GetSigner(ctx context.Context, id Identity) (Signer, error) {
	return s.provider.GetSigner(ctx, id)
}

// AuditorVerifier is not gated: a few trusted auditors carry all the traffic.
func (s *Service) AuditorVerifier(id Identity) (Verifier, error) {
	return s.deserializer.AuditorVerifier(id)
}

// IsMe is not gated: it cannot say "refused", and false would be a lie.
func (s *Service) IsMe(ctx context.Context, id Identity) bool {
	return s.provider.IsMe(ctx, id)
}

// AreMe is not gated, for the same reason as [Service.IsMe].
func (s *Service) AreMe(ctx context.Context, ids ...Identity) []bool {
	return s.provider.AreMe(ctx, ids...)
}

func (s *Service) verifier(op sigobserve.Op, role sigobserve.Role, id Identity) (Verifier, error) {
	c := begin(s.deserializer.observer, op, role, id)
	if err := s.admit(&c, id); err != nil {
		return nil, c.end(err)
	}
	return s.deserializer.verifier(&c, id)
}

// admit asks the gate, and marks c as metered if it passes.
func (s *Service) admit(c *call, id Identity) error {
	if s.gate == nil {
		return nil
	}
	if !c.timer.Active() {
		// The gate needs the principal even when no event does.
		c.event.Principal = id.Principal()
	}
	if err := s.gate.Allow(c.event.Principal); err != nil {
		return fmt.Errorf("%s: %w", c.event.Op, err)
	}
	c.event.Metered = true
	return nil
}
