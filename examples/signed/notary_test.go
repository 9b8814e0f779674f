package main

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/statusportal/portal/client/sigfleet"
	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/signature"
	"github.com/statusportal/portal/examples/signed/envelope"
)

// A caller names an identity from an address, and signs with whatever key it has.
type caller struct {
	id      signature.Identity
	signer  signature.Signer
	address string
}

func newCaller(t *testing.T, kind signature.Type, address string) caller {
	t.Helper()
	id, signer, err := newSigner(kind)
	if err != nil {
		t.Fatal(err)
	}
	return caller{id, signer, address}
}

func newRoutes(t *testing.T, trusted trustedKeys) http.Handler {
	t.Helper()
	policy := escalation.DefaultConfig()
	policy.Mode = escalation.ModeEnforce
	member, err := sigfleet.New(sigfleet.Config{Policy: policy, Registerer: prometheus.NewRegistry(), Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	n, err := newNotary(member, trusted)
	if err != nil {
		t.Fatal(err)
	}
	return n.routes()
}

func (c caller) post(t *testing.T, routes http.Handler, path, body string, want int, edits ...func(*http.Request)) *httptest.ResponseRecorder {
	t.Helper()
	r, err := envelope.NewRequest(t.Context(), path, []byte(body), c.id, c.signer)
	if err != nil {
		t.Fatal(err)
	}
	r.RemoteAddr = c.address
	for _, edit := range edits {
		edit(r)
	}
	answer := httptest.NewRecorder()
	if routes.ServeHTTP(answer, r); answer.Code != want {
		t.Fatalf("%s from %s is answered with %d, want %d: %s", path, c.address, answer.Code, want, answer.Body)
	}
	return answer
}

func TestAForgerCannotLockOutTheOwnerOfAKey(t *testing.T) {
	for _, kind := range []signature.Type{signature.TypeEd25519, signature.TypeECDSAP256} {
		routes := newRoutes(t, trustedKeys{})
		owner, forger := newCaller(t, kind, "192.0.2.1:1000"), newCaller(t, kind, "[2001:db8::1]:1000")
		neighbour := forger
		forger.id = owner.id
		for range 50 {
			forger.post(t, routes, "/validate", "", http.StatusOK)
		}
		forger.address = "[2001:db8::2]:2000"
		refusal := forger.post(t, routes, "/orders", "", http.StatusTooManyRequests, func(r *http.Request) {
			r.Header.Set("X-Forwarded-For", "192.0.2.1")
		})
		if wait := refusal.Header().Get("Retry-After"); wait == "" || wait == "0" {
			t.Errorf("Retry-After is %q", wait)
		}
		owner.post(t, routes, "/profile", "Accounts", http.StatusOK)
		neighbour.post(t, routes, "/orders", "", http.StatusOK)

		// What remains: at the forger's own address, nothing tells the two apart.
		owner.address = forger.address
		owner.post(t, routes, "/orders", "", http.StatusTooManyRequests)
	}
}

func TestBadRequests(t *testing.T) {
	routes, owner := newRoutes(t, trustedKeys{}), newCaller(t, signature.TypeEd25519, "192.0.2.1:1000")
	set := func(name, value string) func(*http.Request) {
		return func(r *http.Request) { r.Header.Set(name, value) }
	}

	owner.post(t, routes, "/orders", "", http.StatusUnauthorized, func(r *http.Request) { r.URL.Path = "/aliases" })
	owner.post(t, routes, "/orders", "", http.StatusUnauthorized, set(envelope.SignerHeader, "bm8ga2V5"))
	owner.post(t, routes, "/orders", "", http.StatusBadRequest, set(envelope.SignatureHeader, ""))
	owner.post(t, routes, "/orders", "", http.StatusBadRequest, set("X-Signed-At", "2020-01-01T00:00:00Z"))
	owner.post(t, routes, "/orders", strings.Repeat("x", 5000), http.StatusBadRequest)
	owner.post(t, routes, "/vouchers", "", http.StatusForbidden)
	owner.post(t, routes, "/audits", "", http.StatusForbidden)
}

func TestAnAuditorTracesAnAliasAndGetsASignedAnswer(t *testing.T) {
	owner, auditor := newCaller(t, signature.TypeEd25519, "192.0.2.1:1000"), newCaller(t, signature.TypeECDSAP256, "192.0.2.2:1000")
	routes := newRoutes(t, trustedKeys{auditor: auditor.id})
	owner.post(t, routes, "/profile", "Accounts", http.StatusOK)
	var made struct{ Alias string }
	if err := json.Unmarshal(owner.post(t, routes, "/aliases", "", http.StatusOK).Body.Bytes(), &made); err != nil {
		t.Fatal(err)
	}

	answer := auditor.post(t, routes, "/audits", made.Alias, http.StatusOK)
	if got := answer.Body.String(); got != `{"heldHere":true,"profile":"Accounts"}` {
		t.Errorf("the audit is %s", got)
	}
	id, _ := envelope.Decode(answer.Header().Get(envelope.SignerHeader))
	signed, _ := envelope.Decode(answer.Header().Get(envelope.SignatureHeader))
	verifier, err := signature.NewDeserializer(nil).OwnerVerifier(id)
	if err != nil || verifier.Verify(answer.Body.Bytes(), signed) != nil {
		t.Errorf("the answer's signature is not good (%v)", err)
	}
}
