package sigstack_test

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"log/slog"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/statusportal/portal/client/sigstack"
	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/signature"
	"github.com/statusportal/portal/domain/sigobserve"
)

func Example() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()

	policy := escalation.DefaultConfig()
	policy.Mode = escalation.ModeEnforce
	stack, err := sigstack.New(sigstack.Source{Name: "payments", Network: "main"}, policy,
		sigstack.WithRegisterer(prometheus.NewRegistry()),
		sigstack.WithLogger(slog.New(slog.DiscardHandler)))
	if err != nil {
		panic(err)
	}
	go stack.Run(ctx)

	provider, err := signature.NewProvider(signature.ProviderConfig{Observer: stack})
	if err != nil {
		panic(err)
	}
	service := signature.NewService(provider, signature.NewDeserializer(stack), stack)

	// A caller presents one forged signature after another.
	public, _, err := ed25519.GenerateKey(nil)
	if err != nil {
		panic(err)
	}
	id, err := signature.NewIdentity(public)
	if err != nil {
		panic(err)
	}
	for forgeries := range 100 {
		verifier, err := service.OwnerVerifier(id)
		if err == nil {
			err = verifier.Verify([]byte("pay 500"), make([]byte, ed25519.SignatureSize))
		}
		if refusal, ok := errors.AsType[*sigobserve.ThrottledError](err); ok {
			fmt.Println(refusal.Level, "after", forgeries, "forgeries")
			break
		}
	}
	// Output: blocked after 50 forgeries
}
