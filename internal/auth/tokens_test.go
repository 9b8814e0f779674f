package auth_test

import (
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
)

func (p *portal) token(name string, role access.Role, lifetime time.Duration) (secret string) {
	p.t.Helper()
	_, secret, err := p.CreateToken(p.t.Context(), host(), name, role, lifetime)
	must(p.t, err)
	return secret
}

func (p *portal) createToken(caller access.Caller, name string, role access.Role, lifetime time.Duration) error {
	_, _, err := p.CreateToken(p.t.Context(), caller, name, role, lifetime)
	return err
}

func TestATokenIsItsOwnActor(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		ada := p.addUser("ada@example.com", access.Admin)
		p.signIn(ada) // Neither a session nor a JWT is listed as a token.
		token, secret, err := p.CreateToken(t.Context(), ada.Caller, " Deploy bot ", "maintainer", 0)
		must(t, err)
		if listed, err := p.Tokens(t.Context(), ada.Caller); err != nil || len(listed) != 1 || listed[0] != token {
			t.Errorf("Tokens() = %v, %v, want %v", listed, err, token)
		}

		must(t, p.RemoveUser(t.Context(), host(), ada.ID))
		want := access.Actor{ID: token.ID, Name: "Deploy bot", Role: access.Maintainer}
		if got, err := p.Authenticate(t.Context(), secret); err != nil || got != want || !got.IsToken() || got.IsOperator() {
			t.Errorf("Authenticate() = %v, %v, want the token %v", got, err, want)
		}
	})
}

func TestTokensExpire(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		const day = 24 * time.Hour
		endless := p.token("endless", access.Service, 0)
		for _, test := range []struct {
			role        access.Role
			asked, want time.Duration
		}{
			{access.Admin, 0, 90 * day},
			{access.Maintainer, 0, 90 * day},
			{access.Admin, 365 * day, 365 * day},
			{access.Service, time.Hour, time.Hour},
		} {
			secret := p.token("ci", test.role, test.asked) // Expiry frees the name.
			p.advance(test.want - time.Millisecond)
			must(t, errOf(p.Authenticate(t.Context(), secret)))
			p.advance(time.Millisecond)
			wantCode(t, errOf(p.Authenticate(t.Context(), secret)), fault.Unauthenticated)
		}
		must(t, errOf(p.Authenticate(t.Context(), endless)))
		if listed, err := p.Tokens(t.Context(), host()); err != nil || len(listed) != 1 || !listed[0].ExpiresAt.IsZero() {
			t.Errorf("Tokens() = %v, %v, want the endless one alone", listed, err)
		}
	})
}

func TestRevokingTakesEffectAtOnce(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		other, byName, byID := p.replica(), p.token("Alerts", access.Service, 0), p.token("ci", access.Admin, 0)
		must(t, other.RevokeToken(t.Context(), host(), " alerts"))
		wantCode(t, errOf(p.Authenticate(t.Context(), byName)), fault.Unauthenticated)

		actor, err := p.Authenticate(t.Context(), byID)
		must(t, err)
		must(t, other.RevokeToken(t.Context(), host(), actor.ID))
		wantCode(t, errOf(p.Authenticate(t.Context(), byID)), fault.Unauthenticated)
		wantCode(t, p.RevokeToken(t.Context(), host(), actor.ID), fault.NotFound)
	})
}

func TestCreateTokenChecksItsInput(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		secret := p.token("ci", access.Service, 0)
		for _, name := range []string{
			"CI", " ", strings.Repeat("a", 65), "two\nlines", "\xff", secret, "<b>bot</b>", "bot on db.corp.example.com",
		} {
			wantField(t, p.createToken(host(), name, access.Service, 0), "name")
		}
		wantField(t, p.createToken(host(), "bot", "root", 0), "role")
		wantField(t, p.createToken(host(), "bot", access.Admin, -time.Hour), "expires")
	})
}
