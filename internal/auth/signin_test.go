package auth_test

import (
	"crypto/rand"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/auth"
	"github.com/statusportal/portal/internal/store"
)

func TestSignInForgivesCaseAndSpaces(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		ada := p.addUser("ada@example.com", access.Admin)
		attempt := p.attempt(ada)
		attempt.Email, attempt.Code = " ADA@example.com\n", " "+attempt.Code[:3]+" "+attempt.Code[3:]
		must(t, p.try(attempt))
		if got := p.user(ada.Name).SignedInAt; !got.Equal(p.now()) {
			t.Errorf("SignedInAt = %v, want %v", got, p.now())
		}
	})
}

func TestEveryFailureLooksTheSame(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		ada := p.addUser("ada@example.com", access.Admin)
		closed := p.addUser("closed@example.com", access.Admin)
		p.guess(closed, 10)
		reset := p.addUser("reset@example.com", access.Admin)
		must(t, errOf(p.ResetLink(t.Context(), ada.Caller, reset.ID)))
		spent := p.attempt(ada)
		must(t, p.try(spent))
		code := p.code(ada.Key, totpStep)

		want := p.try(auth.Attempt{})
		wantCode(t, want, fault.Unauthenticated)
		p.takeDelays()
		for i, attempt := range []auth.Attempt{
			{Email: "nobody@example.com", Password: ada.password, Code: code},
			{Email: "ada\x00\xff@example.com", Password: ada.password, Code: code},
			{Email: ada.ID, Password: ada.password, Code: code},
			{Email: ada.Name, Password: rand.Text(), Code: code},
			{Email: ada.Name, Password: strings.Repeat("a", 5000), Code: code},
			{Email: ada.Name, Code: code},
			{Email: reset.Name},
			ada.withCode(""),
			ada.withCode(p.wrongCode(ada.Key)),
			ada.withCode(closed.RecoveryCodes[0]),
			spent,
			closed.withCode(p.code(closed.Key, 0)),
			reset.withCode(p.code(reset.Key, 0)),
		} {
			attempt.Address = fmt.Sprint("198.51.100.", i)
			_, _, jwtErr := p.IssueJWT(t.Context(), attempt)
			if err := p.try(attempt); !reflect.DeepEqual(err, want) || !reflect.DeepEqual(jwtErr, want) {
				t.Errorf("attempt %d: got %#v and %#v, want %#v", i, err, jwtErr, want)
			}
			if got := p.takeDelays(); !slices.Equal(got, []time.Duration{shortestDelay, shortestDelay}) {
				t.Errorf("attempt %d: delays = %v, want the shortest twice", i, got)
			}
		}
		must(t, p.try(ada.withCode(code))) // No failure has spent it.
	})
}

func TestACodeMayBeOneStepOff(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		ada := p.addUser("ada@example.com", access.Admin)
		for steps, want := range map[time.Duration]fault.Code{-2: fault.Unauthenticated, -1: "", 1: "", 2: fault.Unauthenticated} {
			p.advance(time.Hour)
			wantCode(t, p.try(ada.withCode(p.code(ada.Key, steps*totpStep))), want)
		}
	})
}

func TestACodeWorksOnceAcrossReplicas(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		ada := p.addUser("ada@example.com", access.Admin)
		replicas := []*portal{p, p.replica()}
		for code, tries := range map[string]int{p.code(ada.Key, 0): 20, ada.RecoveryCodes[0]: 8} {
			won := race(t, tries, fault.Unauthenticated, func(i int) error { return replicas[i%2].try(ada.withCode(code)) })
			if won != 1 {
				t.Errorf("the code %s worked %d times", code, won)
			}
		}
		must(t, p.try(p.attempt(ada))) // Repeats of a TOTP code have not closed the account.
	})
}

func TestEachRecoveryCodeWorksOnce(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		ada := p.addUser("ada@example.com", access.Admin)
		for i, code := range ada.RecoveryCodes {
			must(t, p.try(ada.withCode(strings.ToUpper(strings.ReplaceAll(code, "-", " ")))))
			if got, want := p.user(ada.Name).RecoveryCodesLeft, 9-i; got != want {
				t.Errorf("RecoveryCodesLeft = %d, want %d", got, want)
			}
			wantCode(t, p.try(ada.withCode(code)), fault.Unauthenticated)
		}
	})
}

func TestAMissingTOTPSecretAcceptsOnlyRecoveryCodes(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		ada := p.addUser("ada@example.com", access.Admin)
		must(t, p.options.Store.Update(t.Context(), func(tx *store.Tx) error {
			account, err := tx.Account(ada.ID)
			must(t, err)
			account.SealedTOTP = nil
			return tx.PutAccount(account)
		}))
		wantCode(t, p.try(ada.withCode(p.code(auth.TOTPKey{}, 0))), fault.Unauthenticated)
		must(t, p.try(ada.withCode(ada.RecoveryCodes[0])))
	})
}
