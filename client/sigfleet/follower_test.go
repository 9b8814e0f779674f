package sigfleet_test

import (
	"io"
	"log/slog"
	"net/http"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/statusportal/portal/client/sigfleet"
	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/sigreport"
)

func (p *fakePortal) block() {
	p.verdicts.Principals = []sigreport.Standing{{
		Principal: forger, Level: sigobserve.LevelBlocked, Reason: sigobserve.ReasonInvalidSignatureRate,
		Since: p.now(), Until: p.now().Add(time.Minute),
	}}
}

func (p *fakePortal) release() {
	p.verdicts.Principals, p.verdicts.Releases = nil, []sigreport.Release{{Principal: forger, At: p.now()}}
}

func withEachSkew(t *testing.T, test func(*rig)) {
	for _, skew := range []time.Duration{0, time.Hour, -time.Hour} {
		t.Run(skew.String(), func(t *testing.T) {
			inBubble(t, func(r *rig) {
				r.portal.skew = skew
				test(r)
			})
		})
	}
}

func TestABlockIsAdoptedForItsOwnLength(t *testing.T) {
	withEachSkew(t, func(r *rig) {
		r.start()
		r.portal.change(r.portal.block)
		r.wantRefused("a second after the block", true)
		r.portal.change(func() { r.portal.fault = freeze })
		pass(57 * time.Second)
		r.wantRefused("a second before its end", true)
		pass(time.Second)
		r.wantRefused("at its end", false)
	})
}

func TestAReleaseAppliesOnce(t *testing.T) {
	withEachSkew(t, func(r *rig) {
		r.start()
		r.earnBlock()
		r.portal.mu.Lock()
		r.portal.release()
		r.portal.version++
		r.portal.mu.Unlock()
		pass(300 * time.Millisecond)
		r.wantRefused("after a release of a level that the portal never had", false)

		r.earnBlock()
		r.portal.change(func() {})
		r.wantRefused("with that release still listed", true)
		r.portal.change(r.portal.release)
		r.wantRefused("after another release", false)
	})
}

func TestAReleaseHeardLateSparesALaterLevel(t *testing.T) {
	withEachSkew(t, func(r *rig) {
		r.portal.change(r.portal.release)
		pass(time.Second)
		r.earnBlock()
		r.start()
		r.wantRefused("after an older release", true)
	})
}

func TestAReleaseHeardAfterTheBlockLiftsWhatFollowedIt(t *testing.T) {
	withEachSkew(t, func(r *rig) {
		r.earnBlock()
		r.portal.change(r.portal.release)
		pass(2 * time.Minute)
		r.start()
		if got := r.Throttled(); len(got) != 0 {
			r.tb.Errorf("throttled: %v", got)
		}
	})
}

func TestASlowAnswerIsNotTakenForSkew(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.portal.block()
		r.portal.fault = func(request *http.Request) (*http.Response, error) {
			defer time.Sleep(3 * time.Second)
			return r.portal.serve(request)
		}
		r.start()
		pass(4 * time.Second)
		if got, want := r.Throttled(), r.portal.verdicts.Principals[0].Until; len(got) != 1 || !got[0].Until.Equal(want) {
			t.Errorf("throttled: %v, want one until %v", got, want)
		}
	})
}

func TestThePortalsModeHoldsAndOutlastsIt(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.portal.verdicts.Policy.Mode = escalation.ModeMonitor
		r.portal.block()
		r.earnBlock()
		r.wantRefused("before the portal is heard", true)
		r.start()
		r.wantRefused("in monitor", false)

		r.portal.change(func() { r.portal.fault = func(*http.Request) (*http.Response, error) { return nil, io.EOF } })
		pass(10 * time.Second)
		r.wantRefused("in monitor, with the portal away", false)
		r.portal.change(func() { r.portal.fault, r.portal.verdicts.Policy.Mode = nil, escalation.ModeEnforce })
		r.wantRefused("in enforce", true)
		r.wantLogged(1, "out of contact")
		r.wantLogged(1, "in contact with the portal again")
		r.wantLogged(2, "adopted the portal's policy")
	})
}

func TestVerdictsWithABadPolicyAreIgnored(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.portal.verdicts.Policy.Mode = "advise"
		r.portal.block()
		r.start()
		pass(10 * time.Second)
		r.wantRefused("under a mode that is not known", false)
		r.wantLogged(1, "mode must be")
		if r.Policy() != strict() {
			t.Errorf("the policy is %+v", r.Policy())
		}
	})
}

func TestAMistakeInTheSetUpIsLoggedOnce(t *testing.T) {
	for want, answer := range map[string]func(*http.Request) (*http.Response, error){
		"does not accept the token": func(*http.Request) (*http.Response, error) { return respond(http.StatusUnauthorized, ""), nil },
		"does not know the source": func(r *http.Request) (*http.Response, error) {
			if r.Method == http.MethodGet {
				return respond(http.StatusNotFound, `{"errorCode":"NOT_FOUND"}`), nil
			}
			return respond(http.StatusUnprocessableEntity, `{"errorCode":"VALIDATION_FAILED","field":"source"}`), nil
		},
	} {
		inBubble(t, func(r *rig) {
			r.portal.fault = answer
			r.start()
			for range 60 {
				r.Observe(success())
				pass(time.Second)
			}
			r.wantLogged(1, want)
			r.wantLogged(1, "\n")
			if r.portal.calls > 26 {
				t.Errorf("%d calls in a minute", r.portal.calls)
			}
		})
	}
}

func TestAMemberWorksWithoutAPortal(t *testing.T) {
	inBubble(t, func(r *rig) {
		var err error
		r.Member, err = sigfleet.New(sigfleet.Config{
			Policy: strict(), Registerer: prometheus.NewRegistry(), Logger: slog.New(slog.DiscardHandler),
		})
		if err != nil {
			r.tb.Fatal(err)
		}
		r.start()
		r.earnBlock()
		r.wantRefused("alone", true)
		r.wantCounts(0, 0)
	})
}
