// Package mailer sends mail over SMTP connections that it reuses.
package mailer

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/netip"
	"net/textproto"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/wneessen/go-mail/smtp"

	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/notify/retry"
)

// timeout bounds a greeting with its sign-in, and each mail.
const timeout = 15 * time.Second

// A Server is the relay that takes the portal's mail.
type Server struct {
	config.Email

	// Domain is the portal's own, with which it greets.
	Domain string
	// TLS may be nil, which trusts the system's authorities.
	TLS *tls.Config
	// Dial may be nil.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// A conn is one connection, which is signed in.
type conn struct {
	client *smtp.Client
	socket net.Conn
	// unwatch stops the end of the context from closing the socket.
	unwatch func() bool
}

// connect returns a connection that lasts at most as long as ctx.
func (s *Server) connect(ctx context.Context) (*conn, *retry.Failure) {
	dial := s.Dial
	if dial == nil {
		dial = (&net.Dialer{Timeout: timeout}).DialContext
	}
	socket, err := dial(ctx, "tcp", net.JoinHostPort(s.Host, s.Port))
	if err != nil {
		return nil, retry.Network(err)
	}
	c := &conn{socket: socket, unwatch: context.AfterFunc(ctx, func() { _ = socket.Close() })}
	if err := s.greet(c); err != nil {
		c.drop()
		return nil, explain(err)
	}
	return c, nil
}

func (s *Server) greet(c *conn) (err error) {
	secure := new(tls.Config)
	if s.TLS != nil {
		secure = s.TLS.Clone()
	}
	secure.ServerName = s.Host
	stream := c.socket
	if s.ImplicitTLS {
		stream = tls.Client(stream, secure)
	}
	c.allow(timeout)
	if c.client, err = smtp.NewClient(stream, s.Host); err != nil {
		return err
	}
	// Every address is ASCII, and asking for more would narrow where mail can go.
	c.client.SkipSMTPUTF8(true)
	if err := c.client.Hello(s.Domain); err != nil {
		return err
	}
	upgrades, _ := c.client.Extension("STARTTLS")
	if upgrades && !s.ImplicitTLS {
		if err := c.client.StartTLS(secure); err != nil {
			return err
		}
	}
	if s.User == "" {
		return nil
	}
	if !upgrades && !s.ImplicitTLS && !isLoopback(s.Host) {
		return retry.Later("The mail server offers no STARTTLS, and the password is never sent in clear. Try smtps://.")
	}
	return s.signIn(c.client)
}

func (s *Server) signIn(client *smtp.Client) error {
	const isConnectionVetted = true
	_, offer := client.Extension("AUTH")
	switch mechanisms := strings.Fields(strings.ToUpper(offer)); {
	case slices.Contains(mechanisms, "PLAIN"):
		return client.Auth(smtp.PlainAuth("", s.User, s.Password.Reveal(), s.Host, isConnectionVetted))
	case slices.Contains(mechanisms, "LOGIN"):
		return client.Auth(smtp.LoginAuth(s.User, s.Password.Reveal(), s.Host, isConnectionVetted))
	default:
		return retry.Later("The mail server offers neither PLAIN nor LOGIN to sign in with.")
	}
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || (err == nil && address.IsLoopback())
}

// allow sets a deadline. That fails only on a closed socket, as the next command will.
func (c *conn) allow(duration time.Duration) { _ = c.socket.SetDeadline(time.Now().Add(duration)) }

func (c *conn) quit() {
	c.allow(time.Second)
	_ = c.client.Quit() // All that was sent has been acknowledged.
	c.drop()
}

func (c *conn) drop() {
	c.unwatch()
	_ = c.socket.Close()
}

var quotedAddress = regexp.MustCompile(`\S*@\S*`)

// explain words an error as one that may pass.
func explain(err error) *retry.Failure {
	if failure, ok := errors.AsType[*retry.Failure](err); ok {
		return failure
	}
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		line, _, _ := strings.Cut(reply.Msg, "\n")
		return retry.Later("The mail server answered: %d %.200s", reply.Code, quotedAddress.ReplaceAllString(line, "(address)"))
	}
	return retry.Network(err)
}
