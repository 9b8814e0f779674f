package testenv

import (
	"bytes"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/mail"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	mimemail "github.com/emersion/go-message/mail"
	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// SMTPOptions say how an [SMTP] server differs from one that takes all mail in clear.
type SMTPOptions struct {
	// User, if set, must sign in with Password.
	User, Password string
	// TLS is offered through STARTTLS, or with ImplicitTLS spoken from the start.
	TLS         *tls.Config
	ImplicitTLS bool
	// Answer, if set, gives the reply to a recipient; zero accepts it. It may block.
	Answer func(address string) int
	// MaxConnections, if set, is how many may be open at once.
	MaxConnections int
	// CountOnly keeps no mail.
	CountOnly bool
}

// An SMTP is a real mail server on a loopback port.
type SMTP struct {
	Host, Port string

	tb                       testing.TB
	options                  SMTPOptions
	open, connections, taken atomic.Int64

	mu    sync.Mutex
	mails []Mail
}

// A Mail is one that the server took, decoded by a library that the portal does not use.
type Mail struct {
	// To is the envelope's recipient.
	To                  string
	Header              mail.Header
	Subject, Text, HTML string
	// Secure reports that it came over TLS.
	Secure bool
}

// StartSMTP starts a server that stops when the test ends.
func StartSMTP(tb testing.TB, options SMTPOptions) *SMTP {
	tb.Helper()
	listener, err := new(net.ListenConfig).Listen(tb.Context(), "tcp4", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	s := &SMTP{tb: tb, options: options}
	s.Host, s.Port, _ = net.SplitHostPort(listener.Addr().String())

	server := smtp.NewServer(smtp.BackendFunc(s.newSession))
	server.AllowInsecureAuth, server.TLSConfig, server.ErrorLog = true, options.TLS, log.New(io.Discard, "", 0)
	if options.ImplicitTLS {
		listener = tls.NewListener(listener, options.TLS)
	}
	go func() { _ = server.Serve(listener) }()
	tb.Cleanup(func() { _, _ = server.Close(), listener.Close() })
	return s
}

// URL returns the server's address without a user, for portal.yaml.
func (s *SMTP) URL() string { return "smtp://" + net.JoinHostPort(s.Host, s.Port) }

// Count returns how many mails the server has taken.
func (s *SMTP) Count() int { return int(s.taken.Load()) }

// Connections returns how many the server has had.
func (s *SMTP) Connections() int { return int(s.connections.Load()) }

// Mails returns all so far, oldest first.
func (s *SMTP) Mails() []Mail {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.mails)
}

// MailsTo returns those to one address.
func (s *SMTP) MailsTo(address string) []Mail {
	return slices.DeleteFunc(s.Mails(), func(m Mail) bool { return m.To != address })
}

// Await waits for the nth mail to an address, counted from one.
func (s *SMTP) Await(address string, nth int) Mail {
	s.tb.Helper()
	WaitUntil(s.tb, "mail reaches "+address, func() bool { return len(s.MailsTo(address)) >= nth })
	return s.MailsTo(address)[nth-1]
}

// Token returns what follows a route, such as "/unsubscribe/", in the text; empty if it has no such link.
func (m Mail) Token(route string) string {
	return strings.TrimPrefix(regexp.MustCompile(regexp.QuoteMeta(route)+`\S+`).FindString(m.Text), route)
}

type smtpSession struct {
	*SMTP

	conn     *smtp.Conn
	signedIn bool
	to       string
}

func (s *SMTP) newSession(conn *smtp.Conn) (smtp.Session, error) {
	if open := s.open.Add(1); s.options.MaxConnections > 0 && open > int64(s.options.MaxConnections) {
		s.open.Add(-1)
		return nil, &smtp.SMTPError{Code: 421, Message: "Too many connections"}
	}
	s.connections.Add(1)
	return &smtpSession{SMTP: s, conn: conn}, nil
}

func (*smtpSession) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *smtpSession) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if s.signedIn = user == s.options.User && password == s.options.Password; !s.signedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *smtpSession) Mail(string, *smtp.MailOptions) error {
	if s.options.User != "" && !s.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *smtpSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	if s.to = to; s.options.Answer != nil {
		if code := s.options.Answer(to); code != 0 {
			return &smtp.SMTPError{Code: code, Message: "<" + to + ">: Recipient rejected"}
		}
	}
	return nil
}

func (s *smtpSession) Data(data io.Reader) error {
	raw, err := io.ReadAll(data)
	if err != nil {
		return err
	}
	if !s.options.CountOnly {
		taken := Mail{To: s.to}
		_, taken.Secure = s.conn.TLSConnectionState()
		if err := taken.decode(raw); err != nil {
			return err
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.mails = append(s.mails, taken)
	}
	s.taken.Add(1)
	return nil
}

func (*smtpSession) Reset() {}

func (s *smtpSession) Logout() error {
	s.open.Add(-1)
	return nil
}

func (m *Mail) decode(raw []byte) error {
	reader, err := mimemail.CreateReader(bytes.NewReader(raw))
	if err != nil {
		return err
	}
	m.Header = reader.Header.Map()
	if m.Subject, err = reader.Header.Subject(); err != nil {
		return err
	}
	for {
		part, err := reader.NextPart()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		body, err := io.ReadAll(part.Body)
		if err != nil {
			return err
		}
		if text := strings.ReplaceAll(string(body), "\r\n", "\n"); strings.HasPrefix(part.Header.Get("Content-Type"), "text/html") {
			m.HTML = text
		} else {
			m.Text = text
		}
	}
}
