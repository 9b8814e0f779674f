package sigstack_test

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/statusportal/portal/client/sigstack"
	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/signature"
	"github.com/statusportal/portal/domain/sigobserve"
)

const message = "pay 5"

// A caller presents an identity and its signature of the message.
type caller struct {
	id        signature.Identity
	signature []byte
}

// newCaller signs text, which makes a forger of one who signs anything but the message.
func newCaller(t *testing.T, text string) caller {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	id, err := signature.NewIdentity(public)
	must(t, err)
	return caller{id, ed25519.Sign(private, []byte(text))}
}

func (c caller) call(service *signature.Service) error {
	verifier, err := service.OwnerVerifier(c.id)
	if err != nil {
		return err
	}
	return verifier.Verify([]byte(message), c.signature)
}

func TestAForgerIsBlockedAndRestored(t *testing.T) {
	t.Parallel()
	for mode, tc := range map[escalation.Mode]struct {
		whenBlocked error
		refusals    string
	}{
		escalation.ModeEnforce: {sigobserve.ErrSignatureThrottled, "1"},
		escalation.ModeMonitor: {sigobserve.ErrInvalidSignature, "0"},
	} {
		t.Run(string(mode), func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				var log lines
				registry, policy := prometheus.NewRegistry(), escalation.DefaultConfig()
				policy.Mode = mode
				stack, err := sigstack.New(sigstack.Source{}, policy, sigstack.WithRegisterer(registry), sigstack.WithLogger(slog.New(&log)))
				must(t, err)
				go stack.Run(t.Context())
				provider, err := signature.NewProvider(signature.ProviderConfig{Observer: stack})
				must(t, err)
				service := signature.NewService(provider, signature.NewDeserializer(stack), stack)
				honest, forger := newCaller(t, message), newCaller(t, "pay 500")

				forge := func(times int, want error) {
					t.Helper()
					for range times {
						if err := forger.call(service); !errors.Is(err, want) {
							t.Fatalf("the forger got %v, want %v", err, want)
						}
						must(t, honest.call(service))
					}
				}
				wantGauges := func(soft, blocked string) {
					t.Helper()
					synctest.Wait()
					wantSamples(t, registry,
						`identity_throttled_principals{level="soft"} `+soft,
						`identity_throttled_principals{level="blocked"} `+blocked)
				}

				callsToFillAWindow := policy.MinSamples / 2 // each is a look-up and a verification
				forge(callsToFillAWindow, sigobserve.ErrInvalidSignature)
				wantGauges("1", "0")
				forge(callsToFillAWindow, sigobserve.ErrInvalidSignature)
				wantGauges("0", "1")
				if got := stack.Throttled(); len(got) != 1 || got[0].Principal != forger.id.Principal() {
					t.Errorf("throttled: %v, want the forger alone", got)
				}
				forge(1, tc.whenBlocked)
				wantSamples(t, registry, `identity_signature_operations_total{op="owner_verifier",outcome="throttled",role="owner"} `+tc.refusals)

				time.Sleep(policy.BlockDuration + time.Second)
				wantGauges("1", "0")
				time.Sleep(max(policy.SoftDuration, policy.DeescalateAfter))
				wantGauges("0", "0")
				forge(1, sigobserve.ErrInvalidSignature)

				wantTransitions(t, log.String(), forger,
					"level=soft reason=invalid_signature_rate", "level=blocked reason=invalid_signature_rate",
					"level=soft reason=block_expired", "level=normal reason=quiet_period")
				for _, c := range []caller{honest, forger} {
					wantNoIdentity(t, log.String()+scrape(registry), c.id)
					if strings.Contains(scrape(registry), c.id.Principal()) {
						t.Error("a label holds a principal")
					}
				}
			})
		})
	}
}

// wantTransitions checks that the log has these escalations of c, and no others.
func wantTransitions(t *testing.T, log string, c caller, transitions ...string) {
	t.Helper()
	var got, want strings.Builder
	for line := range strings.Lines(log) {
		if strings.Contains(line, "op=escalation") {
			got.WriteString(line)
		}
	}
	for _, transition := range transitions {
		want.WriteString("INFO sig-audit op=escalation principal=" + c.id.Principal() + " role=unknown outcome=ok " + transition + "\n")
	}
	if got.String() != want.String() {
		t.Errorf("got:\n%swant:\n%s", &got, &want)
	}
}

func wantNoIdentity(t *testing.T, output string, id signature.Identity) {
	t.Helper()
	for _, secret := range [][]byte{id, id[len(id)-ed25519.PublicKeySize:]} {
		for _, form := range []string{string(secret), hex.EncodeToString(secret), base64.RawStdEncoding.EncodeToString(secret)} {
			if strings.Contains(output, form) {
				t.Errorf("the output holds an identity as %q", form)
			}
		}
	}
}
