package probe

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/gomodule/redigo/redis"
)

const maxRedisReplies = 16 << 10

// longReply matches the header of a list or a string whose length is 1,000 or more.
var longReply = regexp.MustCompile(`(?m)^[*$][0-9]{4}`)

// redisOptions are what a probe takes from a URL's path and query. The rest of
// the query, such as pool sizes, retries and timeouts, is an application's.
type redisOptions struct {
	database   int
	skipVerify bool
}

func readRedisOptions(location *url.URL) (redisOptions, error) {
	query := location.Query()
	database, err := strconv.ParseUint(cmp.Or(query.Get("db"), strings.Trim(location.Path, "/"), "0"), 10, 31)
	if err != nil {
		return redisOptions{}, errors.New("the target must have a database number as its path or its option db, if any")
	}
	skipVerify, err := strconv.ParseBool(cmp.Or(query.Get("skip_verify"), "false"))
	if err != nil {
		return redisOptions{}, errors.New("the target must have true or false as its option skip_verify")
	}
	return redisOptions{database: int(database), skipVerify: skipVerify}, nil
}

func (c *check) ping(ctx context.Context) error {
	options, err := readRedisOptions(c.target)
	if err != nil {
		return err
	}
	// Dialled here, as the bound must see the replies in clear.
	conn, err := c.dial(ctx, "tcp", net.JoinHostPort(c.target.Hostname(), cmp.Or(c.target.Port(), "6379")))
	if err != nil {
		return err
	}
	if KindOf(c.spec.Target) == RedisTLS {
		config := c.tlsConfig(c.target.Hostname())
		config.InsecureSkipVerify = options.skipVerify
		secured := tls.Client(conn, config)
		if err := secured.HandshakeContext(ctx); err != nil {
			return err
		}
		conn = secured
	}
	server := redis.NewConn(&boundedRedisConn{Conn: conn}, 0, 0)
	defer server.Close()

	if err := signInToRedis(server, c.target.User); err != nil {
		return err
	}
	if options.database != 0 {
		if _, err := server.Do("SELECT", options.database); err != nil {
			return err
		}
	}
	_, err = redis.String(server.Do("PING"))
	return err
}

func signInToRedis(server redis.Conn, user *url.Userinfo) error {
	password, _ := user.Password()
	if password == "" {
		return nil
	}
	credentials := []any{user.Username(), password}
	if user.Username() == "" {
		credentials = credentials[1:]
	}
	_, err := server.Do("AUTH", credentials...)
	// A password that the server does not ask for keeps nobody out.
	if err != nil && strings.Contains(err.Error(), "without any password configured") {
		return nil
	}
	return err
}

// A boundedRedisConn refuses replies that are far larger than any to a probe's
// commands. Redigo allocates whatever length a list or string announces, so a
// limit on the bytes alone would let a broken server exhaust the portal's memory.
type boundedRedisConn struct {
	net.Conn
	received []byte
}

func (c *boundedRedisConn) Read(buffer []byte) (int, error) {
	n, err := c.Conn.Read(buffer)
	c.received = append(c.received, buffer[:n]...)
	if len(c.received) > maxRedisReplies || longReply.Match(c.received) {
		return 0, &failure{"the answer is too large", hintUnknown}
	}
	return n, err
}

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
