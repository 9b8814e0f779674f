package hook

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/statusportal/portal/domain/signature"
	"github.com/statusportal/portal/domain/sigobserve"
)

// A Notary signs webhooks by the Standard Webhooks scheme, through the
// signature service. It is safe for concurrent use.
type Notary struct {
	service *signature.Service
	// naming turns a key into an identity that tells nothing of it.
	naming hmacSigner
}

// NewNotary returns a Notary whose events go to observer, which may be nil.
// namingKey keeps the principals in those events from revealing any key.
func NewNotary(observer sigobserve.Observer, namingKey []byte) (*Notary, error) {
	provider, err := signature.NewProvider(signature.ProviderConfig{Observer: observer})
	if err != nil {
		return nil, err
	}
	return &Notary{service: signature.NewService(provider, signature.NewDeserializer(observer), nil), naming: namingKey}, nil
}

// Sign returns the headers of one attempt. The id must not hold a dot.
func (n *Notary) Sign(ctx context.Context, key []byte, id string, now time.Time, body []byte) (http.Header, error) {
	signer, err := n.signer(ctx, key)
	if err != nil {
		return nil, err
	}
	timestamp := strconv.FormatInt(now.Unix(), 10)
	signed, err := signer.Sign(fmt.Appendf(nil, "%s.%s.%s", id, timestamp, body))
	if err != nil {
		return nil, err
	}
	return http.Header{
		"Webhook-Id":        {id},
		"Webhook-Timestamp": {timestamp},
		"Webhook-Signature": {"v1," + base64.StdEncoding.EncodeToString(signed)},
	}, nil
}

func (n *Notary) signer(ctx context.Context, key []byte) (signature.Signer, error) {
	identity := signature.Identity(n.naming.sum(key))
	if !n.service.IsMe(ctx, identity) {
		if err := n.service.RegisterSigner(identity, hmacSigner(key)); err != nil {
			return nil, err
		}
	}
	return n.service.GetSigner(ctx, identity)
}

type hmacSigner []byte

func (key hmacSigner) Sign(message []byte) ([]byte, error) { return key.sum(message), nil }

func (key hmacSigner) sum(message []byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write(message)
	return mac.Sum(nil)
}
