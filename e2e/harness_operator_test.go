package e2e

import (
	"crypto/rand"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"github.com/statusportal/portal/internal/testenv/browser"
)

// An operator is a person with a password and an authenticator app.
type operator struct {
	email, password, totpSecret string
	// lastCodeAt is in the time step of the last code that was used.
	lastCodeAt time.Time
}

func newOperator(email string) *operator { return &operator{email: email, password: rand.Text()} }

// addOperator runs "portal user add".
func (p *portal) addOperator(email, role string) *operator {
	p.t.Helper()
	added := newOperator(email)
	cmd := p.command("user", "add", "--email", email, "--role", role)
	cmd.Stdin = strings.NewReader(added.password + "\n")
	key, err := otp.NewKeyFromURL(output(p.t, cmd))
	must(p.t, err)
	added.totpSecret = key.Secret()
	return added
}

// code returns a TOTP code that has not been used. The portal accepts the next
// time step's too, so an operator has two codes at hand without waiting.
func (o *operator) code(t *testing.T) string {
	t.Helper()
	at := time.Now()
	if next := o.lastCodeAt.Add(30 * time.Second); next.After(at) {
		at = next
	}
	o.lastCodeAt = at
	code, err := totp.GenerateCode(o.totpSecret, at)
	must(t, err)
	return code
}

// setupLink returns the link that a portal without operators logs.
func (p *portal) setupLink() string {
	p.t.Helper()
	return p.process().WaitForOutput(`link=(\S+)\n`)
}

// enrol fills in the enrolment page that the browser is on, which leads to the recovery codes.
func (o *operator) enrol(t *testing.T, b *browser.Browser) {
	t.Helper()
	o.totpSecret = strings.Join(strings.Fields(b.Text("#totp-secret")), "")
	fillCredentials(b, o.email, o.password, o.code(t))
	b.Fill("[name=passwordAgain]", o.password)
	b.ClickButton("Finish set-up")
	b.WaitFor("#recovery-codes")
}

// signIn leaves the browser on the overview of the console at a URL.
func (o *operator) signIn(t *testing.T, b *browser.Browser, consoleURL string) {
	t.Helper()
	b.Visit(consoleURL)
	fillCredentials(b, o.email, o.password, o.code(t))
	b.ClickButton("Sign in")
	b.WaitFor("#verdict")
}

func fillCredentials(b *browser.Browser, email, password, code string) {
	b.Fill("[name=email]", email)
	b.Fill("[name=password]", password)
	b.Fill("[name=code]", code)
}
