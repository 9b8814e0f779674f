package probe

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"time"

	"github.com/gomodule/redigo/redis"
	"github.com/jackc/pgx/v5/pgconn"
)

const problemNoRecord = "the name has no such DNS record"

// A failure is what went wrong, and what to try.
type failure struct {
	problem, hint string
}

func (f *failure) Error() string { return f.problem }

// missingText does not quote the text, which may be a variable's value.
func missingText(place string) *failure {
	return &failure{place + " does not contain the expected text", hintMissingText}
}

// An unsetError lists variables that are unset or empty.
type unsetError []string

func (e unsetError) Error() string { return "no value for " + strings.Join(e, ", ") }

// explain puts an error into words of the portal's own where it can. Those of
// libraries quote addresses and URLs, and would be mostly gaps once redacted.
func explain(err error, timeout, elapsed time.Duration) *failure {
	if known := answeredFailure(err); known != nil {
		return known
	}
	// By the clock, since closing a connection at the deadline gives errors of any kind.
	if elapsed >= timeout {
		return &failure{fmt.Sprintf("no answer within %v", timeout), hintTimeout}
	}
	return cmp.Or(tlsFailure(err), networkFailure(err))
}

// answeredFailure explains the errors that say more than a timeout would; nil for others.
func answeredFailure(err error) *failure {
	if known, ok := errors.AsType[*failure](err); ok {
		return known
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return postgresFailure(refusal)
	}
	if errors.Is(err, pgconn.ErrReadOnlyConnection) {
		return &failure{"the server is read-only", hintReadOnly}
	}
	if refusal, ok := errors.AsType[redis.Error](err); ok {
		return redisFailure(refusal)
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		if lookup.IsNotFound {
			return &failure{problemNoRecord, hintNoRecord}
		}
		return &failure{"the DNS lookup failed or got no answer", hintResolver}
	}
	return nil
}

func tlsFailure(err error) *failure {
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		if time.Now().Before(invalid.Cert.NotBefore) {
			return &failure{"the certificate is not valid yet", hintCertificateExpired}
		}
		return &failure{"the certificate expired on " + invalid.Cert.NotAfter.UTC().Format(time.DateOnly), hintCertificateExpired}
	}
	switch {
	case holds[x509.UnknownAuthorityError](err):
		return &failure{"the certificate is signed by an unknown authority", hintAuthority}
	case holds[x509.HostnameError](err):
		return &failure{"the certificate is for another name", hintWrongName}
	case holds[tls.RecordHeaderError](err) || errors.Is(err, http.ErrSchemeMismatch):
		return &failure{"the answer is not TLS", hintNotTLS}
	// pgx has no value for this error. Only its last attempt counts, as sslmode=prefer goes on without TLS.
	case strings.HasSuffix(err.Error(), "server refused TLS connection"):
		return &failure{"the server does not offer TLS", hintPostgresTLS}
	default:
		return nil
	}
}

func networkFailure(err error) *failure {
	switch {
	case errors.Is(err, syscall.ECONNREFUSED):
		return &failure{"the connection was refused", hintRefused}
	case errors.Is(err, syscall.EHOSTUNREACH) || errors.Is(err, syscall.ENETUNREACH):
		return &failure{"the host cannot be reached", hintUnreachable}
	case errors.Is(err, syscall.ETIMEDOUT):
		return &failure{"the connection timed out", hintTimeout}
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE):
		return &failure{"the connection was closed before the answer was complete", hintClosed}
	}
	// These wrappers add the URL with its query, or the user's name.
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	} else if connect, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		err = connect.Unwrap()
	}
	return &failure{err.Error(), hintUnknown}
}

func holds[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
