package auth_test

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/auth"
	"github.com/statusportal/portal/internal/store/storetest"
)

const shortestDelay = 100 * time.Millisecond

// guess sends wrong codes with the right password.
func (p *portal) guess(o operator, times int) {
	p.t.Helper()
	for range times {
		wantCode(p.t, p.try(o.withCode(p.wrongCode(o.Key))), fault.Unauthenticated)
	}
}

// delayFrom fails once from an address, and returns how long the answer was held back.
func (p *portal) delayFrom(address string) time.Duration {
	p.t.Helper()
	p.takeDelays()
	wantCode(p.t, p.try(auth.Attempt{Address: address}), fault.Unauthenticated)
	return p.takeDelays()[0]
}

func TestTenWrongCodesCloseSignInForFifteenMinutes(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		ada, bo := p.addUser("ada@example.com", access.Admin), p.addUser("bo@example.com", access.Admin)
		p.guess(ada, 9)
		before := p.signIn(ada)
		p.replica().guess(ada, 1)
		reopens := p.now().Add(15 * time.Minute)
		if got := p.user(ada.Name).ClosedUntil; !got.Equal(reopens) {
			t.Errorf("ClosedUntil = %v, want %v", got, reopens)
		}
		p.wantSignedIn(before, ada.Actor)
		must(t, p.try(p.attempt(bo)))

		restarted := p.replica()
		p.advance(reopens.Sub(p.now()) - time.Millisecond)
		restarted.guess(ada, 10) // These do not keep it closed for longer.
		wantCode(t, restarted.try(ada.withCode(p.code(ada.Key, 0))), fault.Unauthenticated)
		wantCode(t, restarted.try(ada.withCode(ada.RecoveryCodes[0])), fault.Unauthenticated)

		p.advance(time.Millisecond)
		must(t, restarted.try(ada.withCode(ada.RecoveryCodes[0])))
		if got := p.user(ada.Name).ClosedUntil; !got.IsZero() {
			t.Errorf("ClosedUntil = %v after reopening", got)
		}
	})
}

func TestWrongCodesCountForFifteenMinutes(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		ada := p.addUser("ada@example.com", access.Admin)
		p.guess(ada, 1)
		p.advance(14 * time.Minute)
		p.guess(ada, 8)
		p.advance(time.Minute)
		p.guess(ada, 1)
		must(t, p.try(p.attempt(ada)))
		p.guess(ada, 1)
		wantCode(t, p.try(p.attempt(ada)), fault.Unauthenticated)
	})
}

func TestWrongCodesSentTogetherAllCount(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		ada := p.addUser("ada@example.com", access.Admin)
		replicas, wrong := []*portal{p, p.replica()}, ada.withCode(p.wrongCode(ada.Key))
		race(t, 10, fault.Unauthenticated, func(i int) error { return replicas[i%2].try(wrong) })
		wantCode(t, p.try(p.attempt(ada)), fault.Unauthenticated)
	})
}

func TestWrongPasswordsAreSlowedButLockNobodyOut(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		ada := p.addUser("ada@example.com", access.Admin)
		for range 30 {
			wantCode(t, p.try(auth.Attempt{Email: ada.Name, Password: rand.Text(), Address: office}), fault.Unauthenticated)
		}
		if got := p.takeDelays(); !slices.IsSorted(got) || got[2] != shortestDelay || got[29] != 3*time.Second {
			t.Errorf("delays = %v, want them to rise from the fourth on, up to 3s", got)
		}
		must(t, p.try(p.attempt(ada)))
		if got := p.takeDelays(); len(got) != 0 {
			t.Errorf("the right attempt was delayed by %v", got)
		}
		p.advance(15 * time.Minute)
		if got := p.delayFrom(office); got != shortestDelay {
			t.Errorf("delay after a quiet spell = %v", got)
		}
	})
}

func TestFailuresAreCountedByNetwork(t *testing.T) {
	p := newPortal(t, storetest.SQLite(t))
	for _, test := range []struct {
		failing, other string
		slowed         bool
	}{
		{"2001:db8:0:1::1", "2001:db8:0:1:ffff::2", true},
		{"2001:db8:0:1::1", "2001:db8:0:2::1", false},
		{"203.0.113.7", "::ffff:203.0.113.7", true},
		{"::ffff:203.0.113.7", "::ffff:203.0.113.8", false},
	} {
		p.advance(time.Hour)
		for range 3 {
			p.delayFrom(test.failing)
		}
		if got := p.delayFrom(test.other) > shortestDelay; got != test.slowed {
			t.Errorf("failures from %s slow %s: %t, want %t", test.failing, test.other, got, test.slowed)
		}
	}
}

func TestTheDelayEndsWithTheRequest(t *testing.T) {
	p := newPortal(t, storetest.SQLite(t))
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	p.options.After = func(time.Duration) <-chan time.Time {
		hangUp()
		return nil
	}
	wantCode(t, errOf(p.replica().StartSession(ctx, auth.Attempt{})), fault.Unauthenticated)
}

func TestAFloodDoesNotFillTheAuditTrail(t *testing.T) {
	p := newPortal(t, storetest.SQLite(t))
	ada := p.addUser("ada@example.com", access.Admin)
	for range 350 {
		p.delayFrom(office)
	}
	p.guess(ada, 1)

	failures := p.trail()[1:]
	if len(failures) != 103 {
		t.Fatalf("got %d entries, want the first 100, the 200th, the 300th and the wrong code", len(failures))
	}
	if got := failures[101].Detail.String(); !strings.Contains(got, "failure 300") {
		t.Errorf("detail = %q, want the count", got)
	}
}
