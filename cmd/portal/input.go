package main

import (
	"context"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var errInterrupted = errors.New("interrupted")

// awaitInput lets a signal end the wait for standard input, which no context
// can cancel. The read is then left behind, in a process that is about to exit.
func awaitInput(ctx context.Context, read func() ([]byte, error)) (string, error) {
	type result struct {
		input []byte
		err   error
	}
	done := make(chan result, 1)
	go func() {
		input, err := read()
		done <- result{input, err}
	}()
	select {
	case got := <-done:
		return string(got.input), got.err
	case <-ctx.Done():
		return "", errInterrupted
	}
}

// asUTF8 honours the byte-order mark that Windows tools put before text.
func asUTF8(input io.Reader) io.Reader {
	return transform.NewReader(input, unicode.BOMOverride(transform.Nop))
}
