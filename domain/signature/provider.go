package signature

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/statusportal/portal/domain/sigobserve"
)

const (
	defaultCacheSize     = 1024
	defaultMaxIdentities = 100_000
)

// A ProviderConfig sets up a [Provider]. The zero value is valid.
type ProviderConfig struct {
	Observer sigobserve.Observer
	// Routes are the sources of signers, in the order in which they are asked.
	Routes []Route
	// CacheSize is how many signers from sources are kept, 1,024 if zero. The least
	// recently used one makes room.
	CacheSize int
	// MaxIdentities is how many identities can be registered or bound, 100,000 if
	// zero. One more fails with [ErrRegistryFull].
	MaxIdentities int
}

// A Provider resolves signers and keeps audit info and bindings, in memory. It
// never throttles, and is safe for concurrent use.
type Provider struct {
	observer sigobserve.Observer
	routes   []Route
	cache    *lru.Cache[digest, Signer]
	registry registry
}

// NewProvider returns a provider with nothing registered.
func NewProvider(config ProviderConfig) (*Provider, error) {
	if config.MaxIdentities < 0 {
		return nil, errors.New("MaxIdentities: must not be negative")
	}
	for i, route := range config.Routes {
		if route.Source == nil {
			return nil, fmt.Errorf("route %d has no source", i)
		}
	}
	cache, err := lru.New[digest, Signer](cmp.Or(config.CacheSize, defaultCacheSize))
	if err != nil {
		return nil, fmt.Errorf("CacheSize: %w", err)
	}
	return &Provider{
		observer: config.Observer,
		routes:   slices.Clone(config.Routes),
		cache:    cache,
		registry: registry{limit: cmp.Or(config.MaxIdentities, defaultMaxIdentities), records: map[digest]record{}},
	}, nil
}

// RegisterSigner makes signer the signer of id, ahead of any source.
func (p *Provider) RegisterSigner(id Identity, signer Signer) error {
	c := p.begin(sigobserve.OpRegisterSigner, id)
	return c.end(p.registry.setSigner(id, signer))
}

// RegisterIdentityDescriptor keeps the signer and the audit info that d has.
func (p *Provider) RegisterIdentityDescriptor(d Descriptor) error {
	c := p.begin(sigobserve.OpRegisterIdentityDescriptor, d.Identity)
	return c.end(p.registry.describe(d))
}

// GetAuditInfo returns the audit info of id or, failing that, of the identity to
// which it is bound.
func (p *Provider) GetAuditInfo(id Identity) ([]byte, error) {
	c := p.begin(sigobserve.OpGetAuditInfo, id)
	info, err := p.registry.auditInfo(id)
	return info, c.end(err)
}

// Bind records for good that ephemeral belongs to longTerm. The event names
// longTerm, since an ephemeral identity is new each time.
func (p *Provider) Bind(longTerm, ephemeral Identity) error {
	c := p.begin(sigobserve.OpBind, longTerm)
	return c.end(p.registry.bind(longTerm, ephemeral))
}

// LongTerm returns the identity to which ephemeral is bound. It raises no event.
func (p *Provider) LongTerm(ephemeral Identity) (Identity, bool) {
	longTerm := p.registry.get(ephemeral.digest()).longTerm
	return bytes.Clone(longTerm), longTerm != nil
}

func (p *Provider) begin(op sigobserve.Op, ids ...Identity) call {
	return begin(p.observer, op, sigobserve.RoleUnknown, ids...)
}
