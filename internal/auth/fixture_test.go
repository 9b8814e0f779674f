package auth_test

import (
	"crypto/rand"
	"slices"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/internal/auth"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
	"github.com/statusportal/portal/internal/vault"
)

const (
	office   = "203.0.113.7"
	totpStep = 30 * time.Second
)

func host() access.Caller { return access.Caller{Actor: access.Host()} }

// A portal is one process's Service.
type portal struct {
	*auth.Service
	*clock
	t       *testing.T
	open    storetest.Opener
	options auth.Options
}

func eachDatabase(t *testing.T, test func(*testing.T, *portal)) {
	t.Helper()
	storetest.Each(t, func(t *testing.T, open storetest.Opener) { test(t, newPortal(t, open)) })
}

func newPortal(t *testing.T, open storetest.Opener) *portal {
	t.Helper()
	// The zone shows up any time that reaches SQLite without being made UTC.
	clock := &clock{at: time.Date(2030, 3, 1, 12, 0, 0, 0, time.FixedZone("", 5*60*60))}
	first := portal{clock: clock, t: t, open: open, options: auth.Options{
		Vault: newVault(t), Issuer: "Acme: Status", Now: clock.now, After: clock.after, CheapHashing: true,
		Known: func() redact.Known { return redact.Known{InternalDomains: []string{"corp.example.com"}} },
	}}
	return first.replica()
}

func newVault(t *testing.T) *vault.Vault {
	t.Helper()
	v, err := vault.New(rand.Text() + rand.Text())
	must(t, err)
	return v
}

// replica starts another process with the same database, key and clock.
func (p *portal) replica() *portal {
	p.t.Helper()
	replica := *p
	replica.options.Store = p.open()
	replica.Service = auth.New(replica.options)
	must(p.t, replica.Prepare(p.t.Context()))
	return &replica
}

// An operator is an account as its owner knows it.
type operator struct {
	access.Caller
	auth.SecondFactor
	password string
}

func (p *portal) addUser(email string, role access.Role) operator {
	p.t.Helper()
	password := rand.Text()
	factor, err := p.AddUser(p.t.Context(), host(), email, role, password)
	must(p.t, err)
	actor := access.Actor{ID: p.user(email).ID, Name: email, Role: role}
	return operator{Caller: access.Caller{Actor: actor, Address: office}, SecondFactor: factor, password: password}
}

func (p *portal) user(email string) access.User {
	p.t.Helper()
	users, err := p.Users(p.t.Context(), host())
	must(p.t, err)
	i := slices.IndexFunc(users, func(user access.User) bool { return user.Email == email })
	if i < 0 {
		p.t.Fatalf("%s is not among %v", email, users)
	}
	return users[i]
}

func (p *portal) code(key auth.TOTPKey, offset time.Duration) string {
	p.t.Helper()
	code, err := totp.GenerateCode(key.Secret, p.now().Add(offset))
	must(p.t, err)
	return code
}

// attempt waits for the operator's next code and returns a right attempt.
func (p *portal) attempt(o operator) auth.Attempt {
	p.advance(totpStep)
	return auth.Attempt{Email: o.Name, Password: o.password, Code: p.code(o.Key, 0), Address: office}
}

// withCode returns an attempt with the right password.
func (o operator) withCode(code string) auth.Attempt {
	return auth.Attempt{Email: o.Name, Password: o.password, Code: code, Address: office}
}

// wrongCode returns six digits that the key does not give at about this time.
func (p *portal) wrongCode(key auth.TOTPKey) string {
	right := []string{p.code(key, -totpStep), p.code(key, 0), p.code(key, totpStep)}
	isRight := func(code string) bool { return slices.Contains(right, code) }
	return slices.DeleteFunc([]string{"000000", "111111", "222222", "333333"}, isRight)[0]
}

func (p *portal) try(attempt auth.Attempt) error {
	return errOf(p.StartSession(p.t.Context(), attempt))
}

// A signIn is one operator's session and JWT.
type signIn struct{ session, jwt string }

func (p *portal) signIn(o operator) signIn {
	p.t.Helper()
	session, err := p.StartSession(p.t.Context(), p.attempt(o))
	must(p.t, err)
	jwt, _, err := p.IssueJWT(p.t.Context(), p.attempt(o))
	must(p.t, err)
	return signIn{session, jwt}
}

func (p *portal) wantSignedIn(in signIn, want access.Actor) {
	p.t.Helper()
	if got, err := p.Resume(p.t.Context(), in.session, true); err != nil || got != want {
		p.t.Errorf("Resume() = %v, %v, want %v", got, err, want)
	}
	if got, err := p.Authenticate(p.t.Context(), in.jwt); err != nil || got != want {
		p.t.Errorf("Authenticate() = %v, %v, want %v", got, err, want)
	}
}

func (p *portal) wantSignedOut(in signIn) {
	p.t.Helper()
	wantCode(p.t, errOf(p.Resume(p.t.Context(), in.session, true)), fault.Unauthenticated)
	wantCode(p.t, errOf(p.Authenticate(p.t.Context(), in.jwt)), fault.Unauthenticated)
}

func (p *portal) invite(by access.Caller, email string) (link string) {
	p.t.Helper()
	link, err := p.Invite(p.t.Context(), by, email, access.Maintainer)
	must(p.t, err)
	return link
}

// form returns a right enrolment form for a link, and the key that the link shows.
func (p *portal) form(link, email string) (auth.Attempt, auth.TOTPKey) {
	p.t.Helper()
	shown, err := p.Enrolment(p.t.Context(), link)
	must(p.t, err)
	return auth.Attempt{Email: email, Password: rand.Text(), Code: p.code(shown.Key, 0), Address: office}, shown.Key
}

func (p *portal) enrol(link, email string) (o operator, session string) {
	p.t.Helper()
	form, key := p.form(link, email)
	enrolled, err := p.Enrol(p.t.Context(), link, form)
	must(p.t, err)
	return operator{
		Caller:       access.Caller{Actor: enrolled.Actor, Address: office},
		SecondFactor: auth.SecondFactor{Key: key, RecoveryCodes: enrolled.RecoveryCodes},
		password:     form.Password,
	}, enrolled.SessionSecret
}

// trail returns the audit trail, oldest first.
func (p *portal) trail() []access.AuditEntry {
	p.t.Helper()
	entries, err := p.Audit(p.t.Context(), host(), store.Page{Size: 1000})
	must(p.t, err)
	slices.Reverse(entries)
	return entries
}
