package e2e

import (
	"encoding/hex"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/statusportal/portal/client"
	"github.com/statusportal/portal/domain/signature"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/examples/signed/envelope"
	"github.com/statusportal/portal/internal/testenv"
)

const (
	// forgeriesPerLevel fills the ten samples of paymentsPolicy, as a request is two operations.
	forgeriesPerLevel = 5
	longLevels        = "blockDuration: 1h, softDuration: 1h"

	wentSoft    = "soft invalid_signature_rate"
	wentBlocked = "blocked invalid_signature_rate"

	droppedReports = "identity_signature_reports_dropped_total"
)

func paymentsPolicy(mode, more string) string {
	return fmt.Sprintf("escalation:\n  payments: {mode: %s, minSamples: 10, window: 1h, %s}\n", mode, more)
}

func wantBlocked(t *testing.T, i instance, who signatory) {
	t.Helper()
	got := i.post(who, "/orders", "")
	wantAnswer(t, "a blocked caller", got, http.StatusTooManyRequests, "blocked")
	if seconds, err := strconv.Atoi(got.header.Get("Retry-After")); err != nil || seconds < 1 {
		t.Errorf("Retry-After is %q", got.header.Get("Retry-After"))
	}
}

func TestAForgerGoesUpAndDownOnEveryInstance(t *testing.T) {
	t.Parallel()
	p := startPortal(t, configured(paymentsPolicy("enforce", longLevels)))
	a, b := startFleet(t, p.url(""), p.serviceToken())
	honest, forger := newSignatory(t, signature.TypeECDSAP256), forgerOf(t, newSignatory(t, signature.TypeEd25519))
	onBoth := func(check func(instance)) {
		t.Helper()
		for _, i := range []instance{a, b} {
			check(i)
			wantAnswer(t, "an honest caller", i.post(honest, "/orders", "pay 5"), http.StatusOK, "receipt")
		}
	}

	a.forge(forger, forgeriesPerLevel)
	onBoth(func(i instance) { i.waitForLevel("soft") })

	// Only now do levels get short, so that a slow machine cannot miss the first.
	p.writeFile("portal.yaml", paymentsPolicy("enforce", "blockDuration: 5s, softDuration: 2s, deescalateAfter: 2s"))
	onBoth(func(i instance) { i.waitForPolicies(2) })

	a.forge(forger, forgeriesPerLevel)
	blockedAt := time.Now()
	wantBlocked(t, a, forger)
	b.waitForLevel("blocked")
	t.Logf("the block reached the other instance after %v", time.Since(blockedAt))
	wantBlocked(t, b, forger)

	testenv.WaitUntil(t, "the forger is normal on both", func() bool {
		onBoth(func(instance) { time.Sleep(50 * time.Millisecond) })
		return len(a.transitions()) >= 4 && len(b.transitions()) >= 4
	})
	onBoth(func(i instance) {
		wantEqual(t, "the transitions", i.transitions(), []string{wentSoft, wentBlocked, "soft block_expired", "normal quiet_period"})
		i.forge(forger, 1)
		wantEqual(t, "the dropped reports", i.metric(droppedReports), 0)
	})
}

func TestWhatABlockStopsAndAReleaseFrees(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, with setup) {
		with.files = map[string]string{"portal.yaml": paymentsPolicy("enforce", longLevels)}
		p, office := startPortal(t, with), newSignatory(t, signature.TypeECDSAP256)
		token, key := p.serviceToken(), envelope.Encode(office.id)
		a, b := startFleet(t, p.url(""), token, "-issuer", key, "-auditor", key)
		honest, forger := newSignatory(t, signature.TypeEd25519), forgerOf(t, office)
		wantAnswer(t, "a voucher", a.post(office, "/vouchers", ""), http.StatusOK)

		// The office shares the forger's address, so its key is blocked for it too.
		a.forge(forger, 2*forgeriesPerLevel-1) // The voucher counts as a sample.
		principal := b.waitForLevel("blocked")
		for _, i := range []instance{a, b} {
			wantBlocked(t, i, office)
			wantAnswer(t, "a voucher", i.post(office, "/vouchers", ""), http.StatusTooManyRequests)
			wantAnswer(t, "a validator, on a good signature", i.post(office, "/validate", ""), http.StatusOK, `"valid":true`)
			wantAnswer(t, "a validator, on a forgery", i.post(forger, "/validate", ""), http.StatusOK, `"valid":false`)

			wantAnswer(t, "a profile", i.post(honest, "/profile", "Accounts"), http.StatusOK)
			alias := decode[map[string]string](t, i.post(honest, "/aliases", "").body)["alias"]
			// An audit takes AuditorVerifier, AreMe and, for its answer, GetSigner.
			audit := i.post(office, "/audits", alias)
			wantAnswer(t, "an audit", audit, http.StatusOK, `"heldHere":true`, "Accounts")
			wantEqual(t, "the audit is signed", audit.header.Get(envelope.SignatureHeader) != "", true)
		}
		api, err := client.New(p.url(""), token)
		must(t, err)
		listed, err := api.Principals(t.Context())
		if err != nil || len(listed) != 1 || listed[0].Principal != principal || listed[0].Level != sigobserve.LevelBlocked {
			t.Errorf("the portal lists %+v (%v)", listed, err)
		}
		portalMetrics := p.waitForEveryOp()

		wantText(t, "a release", p.remoteAdmin().succeeds("release", principal), principal+" is back to normal in payments.")
		for _, i := range []instance{a, b} {
			i.waitForLevel("normal reason=released")
			wantAnswer(t, "the office, released", i.post(office, "/orders", ""), http.StatusOK)
		}

		for where, text := range map[string]string{
			"the portal's log": p.log(), "the portal's metrics": portalMetrics, "what the portal stores": p.stored(),
			"the instances' logs": a.Output() + b.Output(), "the instances' metrics": a.metrics() + b.metrics(),
		} {
			wantNoText(t, where, text, slices.Concat(spellings(office.id), spellings(honest.id))...)
		}
		wantNoText(t, "the metrics", portalMetrics+a.metrics(), principal)
	})
}

// spellings returns the ways in which the end of a key could be written.
func spellings(id signature.Identity) []string {
	// It starts on a multiple of three bytes, as base64 does.
	start := (len(id) - 24) / 3 * 3
	part := []byte(id[start : start+18])
	decimal := fmt.Sprintf("%d", part)
	return []string{string(part), hex.EncodeToString(part), envelope.Encode(part), decimal[1 : len(decimal)-1]}
}

// waitForEveryOp returns the portal's metrics once they have counted each operation that there is.
func (p *portal) waitForEveryOp() (metrics string) {
	p.t.Helper()
	for _, op := range []string{
		"get_signer", "register_signer", "register_identity_descriptor", "is_me", "get_audit_info", "bind",
		"owner_verifier", "issuer_verifier", "auditor_verifier", "sign", "verify",
	} {
		counted := regexp.MustCompile(`identity_signature_operations_total\{.*op="` + op + `",outcome="ok".*\} [1-9]`)
		testenv.WaitUntil(p.t, "the portal has counted "+op, func() bool {
			metrics = p.asAdmin(http.MethodGet, "/metrics", nil).body
			return counted.MatchString(metrics)
		})
	}
	return metrics
}

func TestMonitorRefusesNothingUntilAReloadEnforces(t *testing.T) {
	t.Parallel()
	p := startPortal(t, configured(paymentsPolicy("monitor", longLevels)))
	a, b := startFleet(t, p.url(""), p.serviceToken(), "-mode", "enforce")
	forger := forgerOf(t, newSignatory(t, signature.TypeEd25519))

	a.forge(forger, 2*forgeriesPerLevel)
	for _, i := range []instance{a, b} {
		i.waitForLevel("blocked")
		i.forge(forger, 20)
	}
	p.writeFile("portal.yaml", paymentsPolicy("enforce", longLevels))
	for _, i := range []instance{a, b} {
		i.waitForPolicies(2)
		wantBlocked(t, i, forger)
	}
}

func TestTheLastPolicyWorksWithoutThePortal(t *testing.T) {
	t.Parallel()
	for name, signal := range map[string]syscall.Signal{"stopped": syscall.SIGKILL, "frozen": syscall.SIGSTOP} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := startPortal(t, configured(paymentsPolicy("enforce", longLevels)))
			a := startInstance(t, p.serviceToken(), "-portal", p.url(""), "-source", "payments", "-mode", "monitor")
			a.WaitForOutput(adoptedPolicy)
			honest, forger := newSignatory(t, signature.TypeEd25519), forgerOf(t, newSignatory(t, signature.TypeEd25519))
			p.process().Signal(signal)

			a.forge(forger, 2*forgeriesPerLevel)
			wantBlocked(t, a, forger)
			testenv.WaitUntil(t, "reports are dropped", func() bool {
				for range 500 {
					wantAnswer(t, "an honest caller", a.post(honest, "/validate", ""), http.StatusOK)
				}
				return a.metric(droppedReports) > 0
			})
			wantAnswer(t, "an honest caller", a.post(honest, "/orders", ""), http.StatusOK)
			if heap, goroutines := a.metric("go_memstats_heap_inuse_bytes"), a.metric("go_goroutines"); heap > 48<<20 || goroutines > 40 {
				t.Errorf("the instance holds %.0f bytes and %.0f goroutines", heap, goroutines)
			}
			wantEqual(t, "the exit status", a.Stop(syscall.SIGTERM), 0)
			wantText(t, "the log", a.Output(), "out of contact with the portal")
		})
	}
}

func TestAMisconfiguredInstanceSaysSoAndDecidesAlone(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	forger := forgerOf(t, newSignatory(t, signature.TypeEd25519))
	for want, i := range map[string]instance{
		"does not accept the token": startInstance(t, "wrong", "-portal", p.url("")),
		"does not know the source":  startInstance(t, p.serviceToken(), "-portal", p.url(""), "-source", "paymints"),
	} {
		i.WaitForOutput(want)
		i.forge(forger, 50)
		wantBlocked(t, i, forger)
		i.Stop(syscall.SIGTERM)
		wantEqual(t, "what is logged of the portal", len(regexp.MustCompile(`(ERROR|WARN) .*the portal`).FindAllString(i.Output(), -1)), 1)
	}
}
