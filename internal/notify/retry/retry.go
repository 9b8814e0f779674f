// Package retry holds the rule that all senders share: timeouts, busy servers
// and broken connections are worth another attempt, and other refusals are not.
package retry

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"syscall"
	"time"
)

const (
	longestBackoff = 5 * time.Minute
	// longestWait bounds what a receiver can ask for.
	longestWait = time.Hour
)

// A Failure is why something was not sent. Its reason quotes no URL or address.
type Failure struct {
	Reason string
	// IsFinal reports that another attempt would fail too.
	IsFinal bool
	// After is how long the receiver asked to be left alone; zero if it did not.
	After time.Duration
}

func (f *Failure) Error() string { return f.Reason }

// Final returns a failure that ends a delivery.
func Final(format string, args ...any) *Failure {
	return &Failure{Reason: fmt.Sprintf(format, args...), IsFinal: true}
}

// Later returns a failure that may pass.
func Later(format string, args ...any) *Failure {
	return &Failure{Reason: fmt.Sprintf(format, args...)}
}

// Wait returns the time until the next attempt, after so many have failed.
func (f *Failure) Wait(attempts int) time.Duration {
	backoff := min(time.Second<<min(max(attempts-1, 0), 16), longestBackoff)
	return max(backoff, min(f.After, longestWait))
}

// Network words a failed connection. The error's own text would quote the URL.
func Network(err error) *Failure {
	var (
		lookup      *net.DNSError
		certificate *tls.CertificateVerificationError
		notTLS      tls.RecordHeaderError
		network     net.Error
	)
	switch {
	case errors.As(err, &lookup):
		return Later("The server's name could not be looked up.")
	case errors.As(err, &certificate):
		return Later("The server's certificate is not trusted, has expired or is for another name.")
	case errors.As(err, &notTLS):
		return Later("The server does not speak TLS on this port.")
	case errors.Is(err, syscall.ECONNREFUSED):
		return Later("The server refused the connection.")
	case errors.Is(err, context.DeadlineExceeded), errors.As(err, &network) && network.Timeout():
		return Later("The server did not answer in time.")
	default:
		return Later("The connection failed before the server answered.")
	}
}
