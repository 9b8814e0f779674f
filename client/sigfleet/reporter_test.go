package sigfleet_test

import (
	"bytes"
	"errors"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/sigreport"
)

func success() sigobserve.Event { return verification(honest, sigobserve.OutcomeOK) }

func TestBatchesStayWithinBothLimits(t *testing.T) {
	longest := sigobserve.Event{
		Op: sigobserve.OpRegisterIdentityDescriptor, Principal: sigobserve.Principal(nil), Role: sigobserve.RoleUnknown,
		Outcome: sigobserve.OutcomeThrottled, Duration: 12345678912345, Metered: true, Path: sigobserve.PathFallback, Cache: sigobserve.CacheMiss,
	}
	escaped := success()
	escaped.Err = errors.New(strings.Repeat("& ", 200))
	for _, c := range []struct {
		times int
		event sigobserve.Event
	}{{2 * sigreport.MaxBatch, success()}, {2 * sigreport.MaxBatch, longest}, {1500, escaped}} {
		inBubble(t, func(r *rig) {
			r.start()
			pass(123456789)
			r.observe(c.times, c.event)
			pass(time.Second)
			r.wantCounts(c.times, 0)
			if r.portal.batches > 4 {
				t.Errorf("%d events took %d batches", c.times, r.portal.batches)
			}
		})
	}
}

func TestReportsHoldNoSecretOrIdentityAndAreOnThePortalsClock(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.portal.skew = -time.Hour
		r.start()
		at := r.portal.now()
		r.Observe(sigobserve.Event{Op: sigobserve.OpSign, Principal: "an identity", Outcome: sigobserve.OutcomeError, Err: errors.New("no " + secret)})
		pass(time.Second)
		r.wantCounts(1, 0)
		got := r.portal.events[0]
		if strings.Contains(got.Err, secret) || got.Err == "" || strings.Contains(got.Principal, "identity") || !got.Time.Equal(at) {
			t.Errorf("reported %+v at %v", got, at)
		}
	})
}

func TestABadEventDoesNotCostTheRest(t *testing.T) {
	inBubble(t, func(r *rig) {
		// This portal is too old to know "bind".
		r.portal.fault = func(request *http.Request) (*http.Response, error) {
			if request.Method == http.MethodPost {
				again, _ := request.GetBody()
				if body, _ := io.ReadAll(again); bytes.Contains(body, []byte(`"bind"`)) {
					return respond(http.StatusUnprocessableEntity, `{"errorCode":"VALIDATION_FAILED","field":"events[1].op"}`), nil
				}
			}
			return nil, nil
		}
		r.start()
		for _, op := range []sigobserve.Op{sigobserve.OpSign, "dance", sigobserve.OpBind, sigobserve.OpVerify} {
			r.Observe(sigobserve.Event{Op: op, Outcome: sigobserve.OutcomeOK})
		}
		pass(time.Second)
		r.wantCounts(2, 2)
		r.wantLogged(1, "does not accept")
	})
}

func TestABatchIsSentAgainOnlyIfItCannotHaveArrived(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.start()
		r.portal.change(func() {
			r.portal.fault = func(request *http.Request) (*http.Response, error) {
				response, _ := r.portal.serve(request)
				_ = response.Body.Close()
				return nil, io.ErrUnexpectedEOF
			}
		})
		r.observe(3, success())
		pass(time.Minute)
		r.wantCounts(3, 3)

		r.portal.change(func() {
			r.portal.fault = func(*http.Request) (*http.Response, error) { return nil, &net.OpError{Op: "dial", Err: io.EOF} }
		})
		r.observe(2, success())
		pass(time.Second)
		r.portal.change(func() { r.portal.fault = nil })
		r.wantCounts(5, 3)
	})
}

func TestAnOverflowKeepsTheShareOfFailures(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.start()
		for range 10_000 {
			r.observe(9, success())
			r.Observe(verification(honest, sigobserve.OutcomeInvalid))
		}
		pass(time.Second)
		r.wantCounts(16_384, 100_000-16_384)
		failures := slices.DeleteFunc(r.portal.events, func(e sigreport.Event) bool { return e.Outcome == sigobserve.OutcomeOK })
		if len(failures) != 16_384/10 {
			t.Errorf("one in ten failed, and the portal was told of %d", len(failures))
		}
	})
}

func TestAFloodOfRefusalsLeavesRoomForFailures(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.start()
		r.observe(20_000, verification(honest, sigobserve.OutcomeThrottled))
		r.earnBlock()
		pass(time.Second)
		r.wantCounts(12_288+4, 20_000-12_288)
		if last := r.portal.events[len(r.portal.events)-1]; last.Principal != forger {
			t.Errorf("the last event is %+v", last)
		}
		families, err := r.registry.Gather()
		counted := map[string]float64{}
		for _, family := range families {
			counted[family.GetName()] = family.GetMetric()[0].GetCounter().GetValue()
		}
		if got := counted["identity_signature_reports_dropped_total"]; err != nil || got != float64(r.Dropped()) {
			t.Errorf("the metric counts %v (%v)", got, err)
		}
	})
}

func TestOldEventsAreNotSent(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.earnBlock()
		pass(time.Minute)
		r.start()
		r.Observe(success())
		pass(time.Second)
		r.wantCounts(1, 4)
	})
}

func TestAStopFlushes(t *testing.T) {
	inBubble(t, func(r *rig) {
		stop := r.start()
		r.observe(6000, success())
		stop()
		r.wantCounts(6000, 0)
	})
}

func TestAFrozenPortalHoldsUpNeitherCallersNorAStop(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.portal.fault = freeze
		stop, began := r.start(), time.Now()
		r.observe(20_000, success())
		pass(time.Second)
		r.observe(20_000, success())
		r.earnBlock()
		r.wantRefused("by the local policy", true)
		stop()
		if took := time.Since(began); took != 3*time.Second {
			t.Errorf("a second's work and a stop took %v", took)
		}
		r.wantCounts(0, 40_004)
	})
}

func TestObserveAllocatesNothing(t *testing.T) {
	r, event := newRig(t), success()
	for _, queue := range []string{"with room", "full"} {
		if allocations := testing.AllocsPerRun(1000, func() { r.Observe(event) }); allocations != 0 {
			t.Errorf("with the queue %s, Observe allocates %v times", queue, allocations)
		}
		r.observe(20_000, event)
	}
}
