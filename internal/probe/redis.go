package probe

import (
	"context"
	"crypto/tls"
	"net"
	"regexp"
	"strings"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

const maxRedisReplies = 16 << 10

// longAggregate matches the header of a list, map or set of 1,000 entries or more.
var longAggregate = regexp.MustCompile(`[*%~>|]\+?[0-9]{4}`)

func (c *check) ping(ctx context.Context) error {
	given, err := redis.ParseURL(c.target.String())
	if err != nil {
		return err
	}
	// Dialled here, since go-redis keeps redialling in the background after a failure.
	conn, err := c.dial(ctx, "tcp", given.Addr)
	if err != nil {
		return err
	}
	if given.TLSConfig != nil {
		config := c.tlsConfig(c.target.Hostname())
		config.InsecureSkipVerify = given.TLSConfig.InsecureSkipVerify // The URL's skip_verify.
		secured := tls.Client(conn, config)
		if err := secured.HandshakeContext(ctx); err != nil {
			return err
		}
		conn = secured
	}
	conn = &boundedRedisConn{Conn: conn}

	// The URL's pool sizes, retries and timeouts are an application's, and are left out.
	const off, bufferSize = -1, 4 << 10
	client := redis.NewClient(&redis.Options{
		Addr: given.Addr, Username: given.Username, Password: given.Password, DB: given.DB,
		Dialer:   func(context.Context, string, string) (net.Conn, error) { return conn, nil },
		Protocol: 2, DisableIdentity: true,
		MaxRetries: off, ReadTimeout: off, WriteTimeout: off, ContextTimeoutEnabled: true,
		PoolSize: 1, PipelinePoolSize: off, ReadBufferSize: bufferSize, WriteBufferSize: bufferSize,
		MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
	})
	defer client.Close()
	return client.Ping(ctx).Err()
}

// A boundedRedisConn refuses replies that are far larger than any to a probe's
// commands. go-redis allocates whatever length a list or map announces, so a
// limit on the bytes alone would let a broken server exhaust the portal's memory.
type boundedRedisConn struct {
	net.Conn
	received []byte
}

func (c *boundedRedisConn) Read(buffer []byte) (int, error) {
	n, err := c.Conn.Read(buffer)
	c.received = append(c.received, buffer[:n]...)
	if len(c.received) > maxRedisReplies || longAggregate.Match(c.received) {
		return 0, &failure{"the answer is too large", hintUnknown}
	}
	return n, err
}

// silentLogger stands in for that of go-redis, which prints unredacted errors.
type silentLogger struct{}

func (silentLogger) Printf(context.Context, string, ...any) {}

func redisFailure(refusal redis.Error) *failure {
	text := refusal.Error()
	says := func(phrase string) bool { return strings.Contains(text, phrase) }
	switch {
	case says("unknown command"):
		// The rest of this reply repeats the arguments, which may be a password.
		return &failure{"the server does not know a command that the probe needs", hintUnknown}
	case says("AUTH") || says("WRONGPASS") || says("NOPERM") || says("invalid password"):
		return &failure{text, hintAuthentication}
	case says("LOADING"):
		return &failure{text, hintStarting}
	case says("max number of clients"):
		return &failure{text, hintConnections}
	case says("DB index"):
		return &failure{text, hintNoDatabase}
	default:
		return &failure{text, hintUnknown}
	}
}
