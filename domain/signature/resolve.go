package signature

import (
	"context"
	"errors"

	"github.com/statusportal/portal/domain/sigobserve"
)

// GetSigner returns the signer of id, or [ErrNoSigner].
func (p *Provider) GetSigner(ctx context.Context, id Identity) (Signer, error) {
	c := p.begin(sigobserve.OpGetSigner, id)
	signer, path, err := p.resolve(ctx, id)
	c.event.Path, c.event.Cache = path, sigobserve.CacheMiss
	if path == sigobserve.PathCache {
		c.event.Cache = sigobserve.CacheHit
	}
	if err != nil {
		return nil, c.end(err)
	}
	return sigobserve.InstrumentSigner(concealedSigner{signer}, p.observer, c.event.Principal, c.event.Role), c.end(nil)
}

// IsMe reports whether the provider can sign as id.
func (p *Provider) IsMe(ctx context.Context, id Identity) bool {
	return p.AreMe(ctx, id)[0]
}

// AreMe reports, for each of ids, whether the provider can sign as it. An identity
// whose source is broken counts as another's, and the one event has the error.
func (p *Provider) AreMe(ctx context.Context, ids ...Identity) []bool {
	c := p.begin(sigobserve.OpIsMe, ids...)
	mine := make([]bool, len(ids))
	var failure error
	for i, id := range ids {
		_, _, err := p.resolve(ctx, id)
		mine[i] = err == nil
		if failure == nil && !errors.Is(err, ErrNoSigner) {
			failure = err
		}
	}
	_ = c.end(failure)
	return mine
}

// resolve does not cache a miss: strangers' identities would push out real signers,
// and a source may gain the key at any time.
func (p *Provider) resolve(ctx context.Context, id Identity) (Signer, sigobserve.Path, error) {
	if id.checkSize() != nil {
		return nil, "", ErrNoSigner
	}
	key := id.digest()
	// A registered signer is a cache entry that is never evicted.
	if signer := p.registry.get(key).signer; signer != nil {
		return signer, sigobserve.PathCache, nil
	}
	if signer, ok := p.cache.Get(key); ok {
		return signer, sigobserve.PathCache, nil
	}
	signer, path, err := search(ctx, p.routes, id)
	if err == nil {
		p.cache.Add(key, signer)
	}
	return signer, path, err
}

// A concealedSigner keeps the text of a signer's errors out of events and logs.
type concealedSigner struct{ signer Signer }

func (s concealedSigner) Sign(message []byte) ([]byte, error) {
	signature, err := s.signer.Sign(message)
	if err != nil {
		return nil, &concealedError{"the signer failed", err}
	}
	return signature, nil
}
