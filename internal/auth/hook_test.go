package auth_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/sigobserve"
)

func TestEachCheckRaisesOneEventAndOnlyFailuresAreCharged(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		ada := p.addUser("ada@example.com", access.Admin)
		token, jwt := p.token("ci", access.Service, 0), p.signIn(ada).jwt
		const passed = "verify ok "
		var events []string
		p.Attach(sigobserve.ObserverFunc(func(e sigobserve.Event) {
			events = append(events, fmt.Sprint(e.Op, " ", e.Outcome, " ", e.Principal))
		}), nil)
		wantEvents := func(err error, want ...string) {
			t.Helper()
			if (err == nil) != slices.Contains(want, passed) {
				t.Errorf("got %v with the events %q", err, want)
			}
			if !slices.EqualFunc(events, want, func(got, want string) bool {
				return got == want || strings.HasSuffix(want, "*") && strings.HasPrefix(got, want[:len(want)-1])
			}) {
				t.Errorf("events = %q, want %q", events, want)
			}
			events = nil
		}
		bearer := func(token, address string) error { return errOf(p.AuthenticateFrom(t.Context(), token, address)) }
		charged := "verify invalid " + sigobserve.Principal([]byte(office))

		wantEvents(p.try(p.attempt(ada)), passed)
		wantEvents(p.try(ada.withCode(ada.RecoveryCodes[0])), passed)
		wantEvents(bearer(token, office), passed)
		wantEvents(bearer(jwt, office), passed)
		_, _, err := p.IssueJWT(t.Context(), p.attempt(ada))
		wantEvents(err, "get_signer ok *", "sign ok *", passed)
		wantEvents(bearer("", office))

		guess := p.attempt(ada)
		guess.Password = "guess"
		wantEvents(p.try(guess), charged)
		wantEvents(p.try(ada.withCode(p.wrongCode(ada.Key))), charged)
		wantEvents(bearer(token+"x", "::ffff:"+office), charged)
		wantEvents(bearer(jwt[:strings.LastIndex(jwt, ".")+1]+"AAAA", office), charged)
		wantEvents(bearer("x", "2001:db8::7:1"), "verify invalid "+sigobserve.Principal([]byte("2001:db8::")))
		wantEvents(errOf(p.Authenticate(t.Context(), "x")), "verify invalid ")
	})
}

func TestBlockedAddressIsRefusedOnlyWhenItIsWrong(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		ada := p.addUser("ada@example.com", access.Admin)
		token := p.token("ci", access.Service, 0)
		policy := escalation.DefaultConfig()
		policy.Mode, policy.MinSamples = escalation.ModeEnforce, 2
		engine, err := escalation.New(policy, escalation.WithClock(p.now))
		must(t, err)
		p.Attach(engine, engine)
		bearer := func(token, address string) error { return errOf(p.AuthenticateFrom(t.Context(), token, address)) }

		for range 2 * policy.MinSamples {
			for range 10 {
				must(t, bearer(token, office)) // would dilute the ratio, if it counted
			}
			wantCode(t, bearer("guess", office), fault.Unauthenticated)
		}
		for _, err := range []error{bearer("guess", office), p.try(ada.withCode(p.wrongCode(ada.Key)))} {
			if got, ok := errors.AsType[*fault.Error](err); !ok || got.Code != fault.RateLimited || got.RetryAfter != time.Minute {
				t.Errorf("got %v, want a minute's wait", err)
			}
		}
		must(t, bearer(token, office))
		must(t, p.try(p.attempt(ada)))
		wantCode(t, bearer("guess", "203.0.113.8"), fault.Unauthenticated)

		policy.Mode = escalation.ModeMonitor
		must(t, engine.Reconfigure(policy))
		wantCode(t, bearer("guess", office), fault.Unauthenticated)
	})
}
