package mailer_test

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/http/httptest"
	"net/mail"
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/notify/mailer"
	"github.com/statusportal/portal/internal/notify/retry"
	"github.com/statusportal/portal/internal/testenv"
)

// relay reaches the test's server whatever host it is known by.
func relay(server *testenv.SMTP, host string) *mailer.Server {
	return &mailer.Server{
		Email:  config.Email{Host: host, Port: server.Port, From: mail.Address{Name: "Acme, Inc.", Address: "status@example.test"}},
		Domain: "example.test",
		Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, net.JoinHostPort(server.Host, server.Port))
		},
	}
}

func send(t *testing.T, relay *mailer.Server, subject string) *retry.Failure {
	t.Helper()
	line := relay.NewLine()
	defer line.Close()
	return cmp.Or(line.Send(t.Context(), mailer.Letter{ID: "one", To: "reader@example.test", Subject: subject, Text: ".\n.x\n", HTML: "<p>x</p>"}))
}

func TestThePasswordTravelsInClearToLoopbackAlone(t *testing.T) {
	// The certificate of httptest is for example.com.
	issuer := httptest.NewTLSServer(http.NotFoundHandler())
	issuer.Close()
	serving := &tls.Config{Certificates: issuer.TLS.Certificates}
	trusting := &tls.Config{RootCAs: issuer.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs}

	for name, test := range map[string]struct {
		host           string
		server, client *tls.Config
		implicit       bool
		failure        string
	}{
		"loopback":           {host: "127.0.0.1"},
		"STARTTLS":           {host: "example.com", server: serving, client: trusting},
		"smtps":              {host: "example.com", server: serving, client: trusting, implicit: true},
		"no STARTTLS":        {host: "example.com", failure: "never sent in clear"},
		"unknown authority":  {host: "example.com", server: serving, failure: "certificate"},
		"for another's name": {host: "example.test", server: serving, client: trusting, failure: "certificate"},
	} {
		t.Run(name, func(t *testing.T) {
			server := testenv.StartSMTP(t, testenv.SMTPOptions{User: "portal", Password: "hush hush", TLS: test.server, ImplicitTLS: test.implicit})
			through := relay(server, test.host)
			through.User, through.Password, through.TLS, through.ImplicitTLS = "portal", config.NewSecret("hush hush"), test.client, test.implicit

			switch failure := send(t, through, "Hello"); {
			case test.failure != "":
				if failure == nil || !strings.Contains(failure.Reason, test.failure) || server.Count() > 0 {
					t.Errorf("got %v and %d mails, want %q and none", failure, server.Count(), test.failure)
				}
			case failure != nil:
				t.Error(failure)
			case server.Mails()[0].Secure != (test.server != nil):
				t.Errorf("the mail's use of TLS is %v", server.Mails()[0].Secure)
			}
		})
	}
}

func TestSubjectsStayText(t *testing.T) {
	server := testenv.StartSMTP(t, testenv.SMTPOptions{})
	for i, subject := range []string{
		"Plain", "Q&A <b>", "Down\r\nBcc: other@example.test", "=?utf-8?q?hidden?=", "Почта 支付 😀 " + strings.Repeat("é", 200), strings.Repeat("word ", 60),
	} {
		if failure := send(t, relay(server, server.Host), subject); failure != nil {
			t.Fatal(failure)
		}
		got := server.Mails()[i]
		if want := strings.Join(strings.Fields(subject), " "); got.Subject != want || got.Header.Get("Bcc") != "" {
			t.Errorf("the subject is %q, want %q", got.Subject, want)
		}
		if got.Header.Get("Message-Id") != "<one@example.test>" || got.Text != ".\n.x\n" {
			t.Errorf("got %+v", got)
		}
	}
}
