// Package envelope is how the example's requests are signed, for both ends.
package envelope

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/statusportal/portal/domain/signature"
)

// The headers of a signed request. An answer has the first two.
const (
	SignerHeader    = "X-Signer"
	SignatureHeader = "X-Signature"
	timeHeader      = "X-Signed-At"
)

const (
	maxBody = 4 << 10
	// maxAge bounds how long a request that was overheard can be replayed.
	maxAge = time.Minute
)

// An Envelope is a request as it arrived. Nothing in it is proved.
type Envelope struct {
	Signer signature.Identity
	// Message is what Signature claims to cover.
	Message, Signature, Body []byte
}

// NewRequest returns a POST that names id and is signed by signer. It is a
// forgery if signer holds another key.
func NewRequest(ctx context.Context, url string, body []byte, id signature.Identity, signer signature.Signer) (*http.Request, error) {
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	r.Header.Set(timeHeader, time.Now().UTC().Format(time.RFC3339))
	return r, Seal(r.Header, message(r, body), id, signer)
}

// Seal signs message, and puts the signature and id in header.
func Seal(header http.Header, message []byte, id signature.Identity, signer signature.Signer) error {
	signed, err := signer.Sign(message)
	if err != nil {
		return err
	}
	header.Set(SignerHeader, Encode(id))
	header.Set(SignatureHeader, Encode(signed))
	return nil
}

// Open reads a request. Its errors quote nothing of it.
func Open(r *http.Request, now time.Time) (Envelope, error) {
	signer, err := Decode(r.Header.Get(SignerHeader))
	if err != nil {
		return Envelope{}, fmt.Errorf("%s %w", SignerHeader, err)
	}
	signed, err := Decode(r.Header.Get(SignatureHeader))
	if err != nil {
		return Envelope{}, fmt.Errorf("%s %w", SignatureHeader, err)
	}
	if at, err := time.Parse(time.RFC3339, r.Header.Get(timeHeader)); err != nil || now.Sub(at).Abs() > maxAge {
		return Envelope{}, fmt.Errorf("%s must be an RFC 3339 time within %v of now", timeHeader, maxAge)
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, maxBody))
	if err != nil {
		return Envelope{}, fmt.Errorf("the body must be whole and at most %d bytes", maxBody)
	}
	return Envelope{Signer: signer, Message: message(r, body), Signature: signed, Body: body}, nil
}

// Encode returns an identity or a signature as text.
func Encode(data []byte) string { return base64.StdEncoding.EncodeToString(data) }

// Decode undoes [Encode].
func Decode(text string) ([]byte, error) {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil || len(data) == 0 {
		return nil, errors.New("must be base64 and not empty")
	}
	return data, nil
}

// message covers the route, so that a signature is good for no other.
func message(r *http.Request, body []byte) []byte {
	return fmt.Appendf(nil, "%s %s\n%s\n%s", r.Method, r.URL.RequestURI(), r.Header.Get(timeHeader), body)
}
