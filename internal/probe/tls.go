package probe

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"slices"
	"sync"
	"time"
)

func (c *check) handshake(ctx context.Context) error {
	host := c.target.Hostname()
	conn, err := c.dial(ctx, "tcp", net.JoinHostPort(host, cmp.Or(c.target.Port(), "443")))
	if err != nil {
		return err
	}
	secured := tls.Client(conn, c.tlsConfig(cmp.Or(c.spec.ServerName, host)))
	defer secured.Close()
	return secured.HandshakeContext(ctx)
}

// tlsConfig has no session cache, since a resumed session would hide a new certificate.
func (c *check) tlsConfig(serverName string) *tls.Config {
	config := &tls.Config{ServerName: serverName, MinVersion: tls.VersionTLS12, VerifyConnection: c.certificates.note}
	if c.spec.Authorities != "" {
		config.RootCAs = x509.NewCertPool()
		config.RootCAs.AppendCertsFromPEM([]byte(c.spec.Authorities))
	}
	return config
}

// A certificateWatch keeps the first end among the connections of one probe,
// so that a redirect cannot hide the certificate that it came from.
type certificateWatch struct {
	mu  sync.Mutex
	end time.Time
}

func (w *certificateWatch) note(connection tls.ConnectionState) error {
	// A chain lasts as long as its weakest link, and a server as its best chain.
	var end time.Time
	for _, chain := range connection.VerifiedChains {
		weakest := slices.MinFunc(chain, func(a, b *x509.Certificate) int { return a.NotAfter.Compare(b.NotAfter) })
		if weakest.NotAfter.After(end) {
			end = weakest.NotAfter
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.end.IsZero() || end.Before(w.end) {
		w.end = end
	}
	return nil
}

// firstEnd is zero if no certificate was verified.
func (w *certificateWatch) firstEnd() time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.end
}

func describeEnd(end, now time.Time) string {
	const day = 24 * time.Hour
	left := "less than two days"
	if remaining := end.Sub(now); remaining >= 2*day {
		left = fmt.Sprintf("%d days", remaining.Round(day)/day)
	}
	return fmt.Sprintf("the certificate expires in %s, on %s", left, end.UTC().Format(time.DateOnly))
}
