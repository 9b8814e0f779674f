package signature_test

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"

	"github.com/statusportal/portal/domain/signature"
	"github.com/statusportal/portal/domain/sigobserve"
)

func Example() {
	observer := sigobserve.ObserverFunc(func(e sigobserve.Event) { fmt.Println(e.Op, e.Role, e.Outcome) })

	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		panic(err)
	}
	id := must(signature.NewIdentity(public))
	provider := must(signature.NewProvider(signature.ProviderConfig{
		Observer: observer,
		Routes:   []signature.Route{{Source: must(signature.NewKeyring(private))}},
	}))
	service := signature.NewService(provider, signature.NewDeserializer(observer), nil)

	signer := must(service.GetSigner(context.Background(), id))
	signed := must(signer.Sign([]byte("pay 5")))

	verifier := must(service.OwnerVerifier(id))
	fmt.Println(verifier.Verify([]byte("pay 500"), signed))
	// Output:
	// get_signer unknown ok
	// sign unknown ok
	// owner_verifier owner ok
	// verify owner invalid
	// invalid signature
}

func ExampleService_OwnerVerifier() {
	provider := must(signature.NewProvider(signature.ProviderConfig{}))
	service := signature.NewService(provider, signature.NewDeserializer(nil), &gate{refuse: true})

	_, err := service.OwnerVerifier(must(signature.NewIdentity(newEd25519().Public())))
	if refusal, ok := errors.AsType[*sigobserve.ThrottledError](err); ok {
		fmt.Println("retry after", refusal.RetryAfter)
	}
	// Output: retry after 1m0s
}
