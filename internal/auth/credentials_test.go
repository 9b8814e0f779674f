package auth_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/auth"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
)

func TestAJWTLastsAnHourOnEveryReplica(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		ada := p.addUser("ada@example.com", access.Admin)
		token, expiresAt, err := p.IssueJWT(t.Context(), p.attempt(ada))
		if err != nil || !expiresAt.Equal(p.now().Add(time.Hour)) {
			t.Fatalf("IssueJWT() expires at %v, %v, want in an hour", expiresAt, err)
		}
		p.advance(time.Hour - time.Millisecond)
		if got, err := p.replica().Authenticate(t.Context(), token); err != nil || got != ada.Actor {
			t.Errorf("Authenticate() = %v, %v, want %v", got, err, ada.Actor)
		}
		p.advance(time.Millisecond)
		wantCode(t, errOf(p.Authenticate(t.Context(), token)), fault.Unauthenticated)
	})
}

func TestOnlyWhatWasIssuedAuthenticates(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		ada := p.addUser("ada@example.com", access.Admin)
		in, token := p.signIn(ada), p.token("ci", access.Admin, 0)
		var claims jwt.RegisteredClaims
		_, _, err := jwt.NewParser().ParseUnverified(in.jwt, &claims)
		must(t, err)
		_, otherKey, err := ed25519.GenerateKey(nil)
		must(t, err)
		resigned, err := jwt.NewWithClaims(jwt.SigningMethodEdDSA, claims).SignedString(otherKey)
		must(t, err)
		unsigned, err := jwt.NewWithClaims(jwt.SigningMethodNone, claims).SignedString(jwt.UnsafeAllowNoneSignatureType)
		must(t, err)

		unprepared := auth.New(p.options)
		for _, service := range []*auth.Service{p.Service, unprepared} {
			must(t, errOf(service.Authenticate(t.Context(), in.jwt)))
			for _, bad := range []string{"", "ADMIN", "portal_api_" + rand.Text(), token + "\x00", in.session, resigned, unsigned} {
				wantCode(t, errOf(service.Authenticate(t.Context(), bad)), fault.Unauthenticated)
			}
			for _, bad := range []string{"", "portal_session_" + rand.Text(), in.jwt, token} {
				wantCode(t, errOf(service.Resume(t.Context(), bad, true)), fault.Unauthenticated)
			}
		}
	})
}

func TestASessionEndsWhenIdle(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		_, session := p.enrol(p.setupLink(), "ada@example.com")
		p.advance(3 * time.Hour)
		must(t, errOf(p.Resume(t.Context(), session, true)))
		p.advance(4*time.Hour - time.Millisecond)
		must(t, errOf(p.Resume(t.Context(), session, false)))
		p.advance(time.Millisecond)
		wantCode(t, errOf(p.Resume(t.Context(), session, true)), fault.Unauthenticated)
	})
}

func TestASessionEndsAfterADayHoweverBusy(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		_, session := p.enrol(p.setupLink(), "ada@example.com")
		for range 24 {
			must(t, errOf(p.Resume(t.Context(), session, true)))
			p.advance(time.Hour)
		}
		wantCode(t, errOf(p.Resume(t.Context(), session, true)), fault.Unauthenticated)
	})
}

func TestActivityIsWrittenOnceAMinuteAtMost(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		_, session := p.enrol(p.setupLink(), "ada@example.com")
		p.advance(59 * time.Second)
		must(t, errOf(p.Resume(t.Context(), session, true)))
		p.advance(auth.SessionIdleLifetime - 59*time.Second)
		wantCode(t, errOf(p.Resume(t.Context(), session, true)), fault.Unauthenticated)
	})
}

func TestASessionResumesWhileWritesAreStuck(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		_, session := p.enrol(p.setupLink(), "ada@example.com")
		p.advance(time.Hour)
		must(t, p.options.Store.Update(t.Context(), func(*store.Tx) error {
			return errOf(p.Resume(t.Context(), session, true))
		}))
	})
}

func TestSignOutEndsTheSessionAndJWTsButNoOtherBrowser(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		ada, phone := p.enrol(p.setupLink(), "ada@example.com")
		bo := p.addUser("bo@example.com", access.Admin)
		laptop, bos := p.signIn(ada), p.signIn(bo)
		p.wantSignedIn(laptop, ada.Actor)

		must(t, p.replica().SignOut(t.Context(), laptop.session, office))
		p.wantSignedOut(laptop)
		p.wantSignedIn(bos, bo.Actor)
		must(t, errOf(p.Resume(t.Context(), phone, true)))
		must(t, p.SignOut(t.Context(), laptop.session, office))
	})
}

func TestWithoutTheDatabaseWhatWasGoodStillIsAndNothingIsCalledWrong(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		p.options.RosterFile = filepath.Join(t.TempDir(), "credentials.saved")
		p.Service = auth.New(p.options)
		ada := p.addUser("ada@example.com", access.Admin)
		in, token, revoked := p.signIn(ada), p.token("ci", access.Service, 0), p.token("old", access.Service, 0)
		must(t, p.RevokeToken(t.Context(), access.Caller{Actor: access.Host()}, "old"))
		must(t, p.options.Store.Close())

		restarted := auth.New(p.options)
		restarted.LoadRoster()
		wantCode(t, restarted.Prepare(t.Context()), fault.Unavailable)
		for _, service := range []*auth.Service{p.Service, restarted} {
			must(t, errOf(service.Authenticate(t.Context(), in.jwt)))
			must(t, errOf(service.Authenticate(t.Context(), token)))
			must(t, errOf(service.Resume(t.Context(), in.session, true)))
			wantCode(t, errOf(service.Authenticate(t.Context(), revoked)), fault.Unavailable)
			wantCode(t, errOf(service.Resume(t.Context(), in.session+"x", true)), fault.Unavailable)
			wantCode(t, errOf(service.StartSession(t.Context(), p.attempt(ada))), fault.Unavailable)
			wantCode(t, service.SignOut(t.Context(), in.session, office), fault.Unavailable)
		}
	})
}

func TestAnotherSecretKeyIsRefused(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		p.options.Vault = newVault(t)
		wrong := auth.New(p.options)
		_, addErr := wrong.AddUser(t.Context(), host(), "ada@example.com", access.Admin, rand.Text())
		if err := wrong.Prepare(t.Context()); !errors.Is(err, auth.ErrWrongKey) || !errors.Is(addErr, auth.ErrWrongKey) {
			t.Errorf("Prepare() = %v and AddUser() = %v, want ErrWrongKey", err, addErr)
		}
	})
}

func TestReplicasThatStartTogetherShareASigningKey(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		key := newVault(t)
		replicas := make([]*auth.Service, 4)
		for i := range replicas {
			replicas[i] = auth.New(auth.Options{Store: open(), Vault: key, CheapHashing: true})
		}
		race(t, len(replicas), "", func(i int) error { return replicas[i].Prepare(t.Context()) })

		attempt := auth.Attempt{Email: "ada@example.com", Password: rand.Text()}
		factor, err := replicas[0].AddUser(t.Context(), host(), attempt.Email, access.Admin, attempt.Password)
		must(t, err)
		attempt.Code = factor.RecoveryCodes[0]
		token, _, err := replicas[0].IssueJWT(t.Context(), attempt)
		must(t, err)
		for _, replica := range replicas {
			must(t, errOf(replica.Authenticate(t.Context(), token)))
		}
	})
}
