package signature_test

import (
	"bytes"
	"sync"
	"testing"

	"github.com/statusportal/portal/domain/signature"
)

func TestAuditInfoAndBindings(t *testing.T) {
	key := newP256()
	longTerm, ephemeral := certified(key), bare(newEd25519())
	provider := newLayers(nil).Provider
	wantErr(t, errOf(provider.GetAuditInfo(longTerm)), signature.ErrNoAuditInfo)

	info := []byte("enrolment 7")
	wantErr(t, provider.RegisterIdentityDescriptor(signature.Descriptor{Identity: longTerm, AuditInfo: info}), nil)
	wantErr(t, provider.RegisterSigner(longTerm, must(signature.NewSigner(key))), nil)
	wantErr(t, provider.Bind(longTerm, ephemeral), nil)
	wantErr(t, provider.Bind(longTerm, ephemeral), nil)
	wantErr(t, provider.Bind(bare(newP256()), ephemeral), signature.ErrAlreadyBound)

	// The provider shares no memory with its callers.
	clear(info)
	clear(must(provider.GetAuditInfo(longTerm)))

	for _, id := range []signature.Identity{longTerm, ephemeral} {
		if got := must(provider.GetAuditInfo(id)); string(got) != "enrolment 7" {
			t.Errorf("audit info = %q, want the long-term identity's", got)
		}
	}
	if got, ok := provider.LongTerm(ephemeral); !ok || !bytes.Equal(got, longTerm) {
		t.Error("LongTerm does not return the bound identity")
	}
	wantErr(t, errOf(provider.GetAuditInfo(certified(key))), signature.ErrNoAuditInfo)
}

func TestRegistryLimits(t *testing.T) {
	provider := must(signature.NewProvider(signature.ProviderConfig{MaxIdentities: 1}))
	first, second := signature.Identity("first"), signature.Identity("second")
	long := signature.Descriptor{Identity: first, AuditInfo: make([]byte, signature.MaxAuditInfoSize+1)}

	wantErr(t, provider.RegisterIdentityDescriptor(long), signature.ErrAuditInfoSize)
	wantErr(t, provider.RegisterSigner(second, nil), signature.ErrNoSigner)
	wantErr(t, provider.RegisterSigner(nil, broken{}), signature.ErrIdentitySize)
	wantErr(t, provider.Bind(nil, second), signature.ErrIdentitySize)

	wantErr(t, provider.RegisterSigner(first, broken{}), nil)
	wantErr(t, provider.RegisterSigner(second, broken{}), signature.ErrRegistryFull)
	wantErr(t, provider.Bind(first, second), signature.ErrRegistryFull)
	wantErr(t, provider.RegisterSigner(first, broken{}), nil)
}

func TestBadProviderConfig(t *testing.T) {
	for _, config := range []signature.ProviderConfig{{CacheSize: -1}, {MaxIdentities: -1}, {Routes: []signature.Route{{}}}} {
		if _, err := signature.NewProvider(config); err == nil {
			t.Errorf("NewProvider(%+v) succeeded", config)
		}
	}
}

func TestOnlyOneOfRivalBindingsWins(t *testing.T) {
	provider, ephemeral := newLayers(nil).Provider, bare(newEd25519())
	winners := make(chan signature.Identity, 8)
	var group sync.WaitGroup
	for range cap(winners) {
		group.Go(func() {
			if id := bare(newEd25519()); provider.Bind(id, ephemeral) == nil {
				winners <- id
			}
		})
	}
	group.Wait()
	if got, _ := provider.LongTerm(ephemeral); len(winners) != 1 || !bytes.Equal(got, <-winners) {
		t.Error("the binding is not that of a single winner")
	}
}
