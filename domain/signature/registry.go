package signature

import (
	"bytes"
	"crypto/sha256"
	"sync"
)

// MaxAuditInfoSize bounds the audit info of one identity, in bytes.
const MaxAuditInfoSize = 16 << 10

// A Descriptor is what is known of an identity. A field left empty keeps what was
// registered before.
type Descriptor struct {
	Identity  Identity
	Signer    Signer
	AuditInfo []byte
}

// A digest stands for the exact bytes of an identity. Unlike a principal it tells
// two certificates of one key apart, as their audit info may differ.
type digest [sha256.Size]byte

func (id Identity) digest() digest { return sha256.Sum256(id) }

type record struct {
	signer    Signer
	auditInfo []byte
	longTerm  Identity
}

// A registry keeps what callers register. None of it can be looked up again, so
// when it is full it turns new identities away and evicts nothing.
type registry struct {
	limit int

	mu      sync.RWMutex
	records map[digest]record
}

func (r *registry) get(key digest) record {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.records[key]
}

// update keeps what change makes of the record of id, unless it fails.
func (r *registry) update(id Identity, change func(*record) error) error {
	if err := id.checkSize(); err != nil {
		return err
	}
	key := id.digest()

	r.mu.Lock()
	defer r.mu.Unlock()
	rec, known := r.records[key]
	if !known && len(r.records) >= r.limit {
		return ErrRegistryFull
	}
	if err := change(&rec); err != nil {
		return err
	}
	r.records[key] = rec
	return nil
}

func (r *registry) setSigner(id Identity, signer Signer) error {
	if signer == nil {
		return ErrNoSigner
	}
	return r.describe(Descriptor{Identity: id, Signer: signer})
}

func (r *registry) describe(d Descriptor) error {
	if len(d.AuditInfo) > MaxAuditInfoSize {
		return ErrAuditInfoSize
	}
	return r.update(d.Identity, func(rec *record) error {
		if d.Signer != nil {
			rec.signer = d.Signer
		}
		if len(d.AuditInfo) > 0 {
			rec.auditInfo = bytes.Clone(d.AuditInfo)
		}
		return nil
	})
}

func (r *registry) bind(longTerm, ephemeral Identity) error {
	if err := longTerm.checkSize(); err != nil {
		return err
	}
	return r.update(ephemeral, func(rec *record) error {
		if rec.longTerm != nil && !bytes.Equal(rec.longTerm, longTerm) {
			return ErrAlreadyBound
		}
		rec.longTerm = bytes.Clone(longTerm)
		return nil
	})
}

// auditInfo follows one binding at most, so a cycle of them is harmless.
func (r *registry) auditInfo(id Identity) ([]byte, error) {
	rec := r.get(id.digest())
	if rec.auditInfo == nil && rec.longTerm != nil {
		rec = r.get(rec.longTerm.digest())
	}
	if rec.auditInfo == nil {
		return nil, ErrNoAuditInfo
	}
	return bytes.Clone(rec.auditInfo), nil
}
