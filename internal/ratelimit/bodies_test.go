package ratelimit

import (
	"errors"
	"io"
	"strings"
	"testing"
)

func TestOnlyAFewLargeBodiesAreHeldAtOnce(t *testing.T) {
	bodies := NewBodies()
	meter := func(size int) *Body { return bodies.Meter(io.NopCloser(strings.NewReader(strings.Repeat("x", size)))) }
	wantRead := func(what string, body *Body, want error) {
		t.Helper()
		if _, err := io.ReadAll(body); !errors.Is(err, want) || body.WasRefused() != (want != nil) {
			t.Errorf("reading %s gives %v, want %v", what, err, want)
		}
	}
	var held *Body
	for range largeBodies {
		held = meter(10 * SmallBody)
		wantRead("one that has room", held, nil)
	}
	refused := meter(SmallBody + 1)
	wantRead("a small one", meter(SmallBody), nil)
	wantRead("one too many", refused, ErrBusy)
	refused.Release()
	wantRead("one after the refused one", meter(SmallBody+1), ErrBusy)
	held.Release()
	wantRead("one after a release", meter(SmallBody+1), nil)
}
