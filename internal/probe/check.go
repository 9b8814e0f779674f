package probe

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"time"

	"github.com/statusportal/portal/domain/status"
)

// maxAnswer is how many bytes of a body or of a query's result a probe reads.
const maxAnswer = 1 << 20

// A check is one probe of one target.
type check struct {
	spec         *Spec
	target       *url.URL
	resolver     *net.Resolver
	certificates certificateWatch
}

// A finding is what one probe says, before damping.
type finding struct {
	state   status.DependencyState
	at      time.Time
	latency time.Duration
	// problem and hint are empty if all is well.
	problem, hint string
	// certain is set where a second look would show the same, so damping is only delay.
	certain bool
	// isHeard reports that another replica found it, by its own clock.
	isHeard bool
}

// run probes the target within its timeout.
func (c *check) run(ctx context.Context) finding {
	started := time.Now()
	ctx, cancel := context.WithTimeout(ctx, c.spec.Timeout)
	defer cancel()

	err := c.exchange(ctx)
	found := finding{state: status.Healthy, at: started, latency: time.Since(started)}
	ends := c.certificates.firstEnd()
	switch {
	case err != nil:
		cause := explain(err, c.spec.Timeout, found.latency)
		found.state, found.problem, found.hint = status.Unavailable, cause.problem, cause.hint
	case c.spec.Expect.CertDays > 0 && !ends.IsZero() && ends.Before(started.AddDate(0, 0, c.spec.Expect.CertDays)):
		found.state, found.certain = status.Slow, true
		found.problem, found.hint = describeEnd(ends, started), hintCertificateEnding
	case c.spec.SlowAfter > 0 && found.latency > c.spec.SlowAfter:
		found.state, found.hint = status.Slow, hintSlow
		found.problem = fmt.Sprintf("the answer took %v, more than %v", found.latency.Round(time.Millisecond), c.spec.SlowAfter)
	}
	return found
}

func (c *check) exchange(ctx context.Context) error {
	switch KindOf(c.spec.Target) {
	case HTTP:
		return c.request(ctx)
	case DNS:
		return c.lookUp(ctx)
	case PostgreSQL:
		return c.query(ctx)
	case Redis, RedisTLS:
		return c.ping(ctx)
	case TLS:
		return c.handshake(ctx)
	default:
		_, err := c.dial(ctx, "tcp", c.target.Host)
		return err
	}
}

// dial opens a connection that is closed when ctx ends. So nothing outlasts its
// probe, whatever deadlines the library that reads from it keeps.
func (c *check) dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Resolver: c.resolver, KeepAlive: -1}
	conn, err := dialer.DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() }) // The probe has its result by then.
	return conn, nil
}
