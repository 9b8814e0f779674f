package probe_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/probe"
)

// certificateFor returns a self-signed certificate for 127.0.0.1 and shop.test, and its PEM.
func certificateFor(t *testing.T, days int) (*tls.Certificate, string) {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: rand.Text()},
		NotBefore: time.Now().AddDate(-1, 0, 0), NotAfter: time.Now().AddDate(0, 0, days),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, DNSNames: []string{"shop.test"},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		t.Fatal(err)
	}
	encoded := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private}, string(encoded)
}

// serveHTTPS returns the server's URL, and the place where its certificate can be swapped.
func serveHTTPS(t *testing.T, certificate *tls.Certificate, handler http.Handler) (string, *atomic.Pointer[tls.Certificate]) {
	t.Helper()
	var current atomic.Pointer[tls.Certificate]
	current.Store(certificate)
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	server.TLS = &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
		return &tls.Config{Certificates: []tls.Certificate{*current.Load()}}, nil
	}}
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.URL, &current
}

func answerOK(http.ResponseWriter, *http.Request) {}

func TestCertificates(t *testing.T) {
	_, stranger := certificateFor(t, 300)
	tests := []struct {
		name      string
		days      int
		untrusted bool
		want      outcome
	}{
		{name: "good", days: 15},
		{name: "ending", days: 13, want: outcome{status.Slow, "expires in 13 days", "Renew"}},
		{name: "expired", days: -1, want: down("certificate expired on", "Renew")},
		{name: "untrusted", days: 300, untrusted: true, want: down("unknown authority", "caFile")},
	}
	for _, test := range tests {
		for _, scheme := range []string{"https", "tls"} {
			t.Run(test.name+" "+scheme, func(t *testing.T) {
				certificate, authority := certificateFor(t, test.days)
				site, _ := serveHTTPS(t, certificate, http.HandlerFunc(answerOK))
				spec := specFor(strings.Replace(site, "https", scheme, 1))
				spec.Expect.CertDays, spec.Authorities = 14, authority
				if test.untrusted {
					spec.Authorities = stranger
				}
				test.want.check(t, probeOnce(t, spec))
			})
		}
	}
}

func TestTLSVerifiesTheServerName(t *testing.T) {
	certificate, authority := certificateFor(t, 300)
	site, _ := serveHTTPS(t, certificate, http.HandlerFunc(answerOK))
	spec := specFor(strings.Replace(site, "https", "tls", 1))
	spec.Authorities, spec.ServerName = authority, "shop.test"
	wantHealthy(t, probeOnce(t, spec))
	spec.ServerName = "bank.test"
	down("another name", "certificate covers").check(t, probeOnce(t, spec))
}

func TestAPortWithoutTLS(t *testing.T) {
	site := serveHTTP(t, answerOK)
	for _, scheme := range []string{"https", "tls", "rediss"} {
		down("not TLS", "scheme and port").check(t, probeOnce(t, specFor(strings.Replace(site, "http", scheme, 1))))
	}
}

func TestARedirectDoesNotHideACertificateThatEnds(t *testing.T) {
	ending, endingPEM := certificateFor(t, 3)
	lasting, lastingPEM := certificateFor(t, 300)
	final, _ := serveHTTPS(t, lasting, http.HandlerFunc(answerOK))
	first, _ := serveHTTPS(t, ending, http.RedirectHandler(final, http.StatusFound))
	spec := specFor(first)
	spec.Expect.CertDays, spec.Authorities = 14, endingPEM+lastingPEM
	outcome{status.Slow, "expires in 3 days", "Renew"}.check(t, probeOnce(t, spec))
}

func TestTheNextProbeSeesARenewedCertificate(t *testing.T) {
	ending, endingPEM := certificateFor(t, 3)
	renewed, renewedPEM := certificateFor(t, 300)
	site, certificate := serveHTTPS(t, ending, http.HandlerFunc(answerOK))
	spec := specFor(site)
	spec.Expect.CertDays, spec.Authorities, spec.FailAfter = 14, endingPEM+renewedPEM, 5
	r := newRig(probe.Options{}, spec)

	r.refresh(t)
	certificate.Store(renewed)
	wantHealthy(t, r.refresh(t))
	r.wantChanges(t, status.Slow, status.Healthy)
}
