package ratelimit

import (
	"errors"
	"io"

	"golang.org/x/sync/semaphore"
)

const (
	// SmallBody is the size in bytes of a body that is always read. Any honest sign-in fits.
	SmallBody = 16 << 10
	// largeBodies is how many larger ones may be in memory at once.
	largeBodies = 4
)

// ErrBusy is the error of a large body that finds no room.
var ErrBusy = errors.New("too many large bodies are being read")

// Bodies bounds the memory that strangers can fill with requests, from however
// many addresses and however slowly they send. It is safe for concurrent use.
type Bodies struct{ room *semaphore.Weighted }

// NewBodies returns Bodies that hold none.
func NewBodies() Bodies { return Bodies{semaphore.NewWeighted(largeBodies)} }

// Meter returns body, which fails with [ErrBusy] if it turns out large and
// there is no room. The caller calls Release once nothing holds what was read.
func (b Bodies) Meter(body io.ReadCloser) *Body { return &Body{ReadCloser: body, room: b.room} }

// A Body is one request's.
type Body struct {
	io.ReadCloser

	room    *semaphore.Weighted
	read    int
	hasRoom bool
}

func (b *Body) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	if b.read += n; b.read > SmallBody && !b.hasRoom {
		if b.hasRoom = b.room.TryAcquire(1); !b.hasRoom {
			return n, ErrBusy
		}
	}
	return n, err
}

// WasRefused reports that reading failed with [ErrBusy].
func (b *Body) WasRefused() bool { return b.read > SmallBody && !b.hasRoom }

// Release gives back the room that the body took.
func (b *Body) Release() {
	if b.hasRoom {
		b.room.Release(1)
	}
}
