package fleet

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/store"
)

func TestOnlyMeteredCallsSpendTokensAtTheirOwnTime(t *testing.T) {
	onFakeClock(t, func(t *testing.T, db *store.Store) {
		r := newReplica(t, db, payments())
		time.Sleep(time.Hour)
		unmetered, refused, transition := call("a1"), forgery("a2"), forgery("a3")
		unmetered.Metered = false
		refused.Outcome, refused.Metered = sigobserve.OutcomeThrottled, true
		transition.Op = sigobserve.OpEscalation
		for i := range 5 {
			paced, early := call("a4"), call("b1")
			paced.Time = time.Now().Add(time.Duration(i-5) * 2 * time.Minute)
			early.Time = time.Now().Add(time.Duration(i) * time.Hour)
			r.report(unmetered, refused, transition, paced, early)
		}
		r.wantLevels("b1 soft")

		hour := r.paymentsReport().LastHour
		wantEqual(t, "this minute", hour[59], Tally{OK: 10, Throttled: 5})
		wantEqual(t, "ten minutes ago", hour[49], Tally{OK: 1})
		time.Sleep(time.Hour)
		wantEqual(t, "the chart an hour later", r.paymentsReport().LastHour, make([]Tally, 60))
	})
}

func TestMonitorCountsWhatEnforceWouldRefuse(t *testing.T) {
	onFakeClock(t, func(t *testing.T, db *store.Store) {
		source := payments()
		source.Policy.Mode = escalation.ModeMonitor
		r := newReplica(t, db, source)
		r.repeat(2, forgery("ab"))
		r.repeat(3, call("ab"))
		wantEqual(t, "this minute", r.paymentsReport().LastHour[59], Tally{OK: 3, Invalid: 2, WouldRefuse: 3})
	})
}

func TestThePortalsOwnGateRefusesOnlyInEnforce(t *testing.T) {
	onFakeClock(t, func(t *testing.T, db *store.Store) {
		source := payments()
		source.Name = config.PortalSource
		r := newReplica(t, db, source)
		hook := r.Hook()
		hook.Observe(forgery("ab").Observed())
		hook.Observe(forgery("ab").Observed())
		wantEqual(t, "a refusal in enforce", errors.Is(hook.Allow("ab"), sigobserve.ErrSignatureThrottled), true)
		must(t, r.Configure(config.Escalation{}, redact.Known{}))
		must(t, hook.Allow("ab"))
		r.wantLevels("ab blocked")
	})
}

func TestAFloodOfForgeriesDoesNotFloodTheLog(t *testing.T) {
	onFakeClock(t, func(t *testing.T, db *store.Store) {
		r := newReplica(t, db, payments())
		r.repeat(failureRation+300, forgery(""))
		r.report(forgery("ab"))
		wantEqual(t, "the failures logged", strings.Count(r.log.String(), "outcome=invalid"), failureRation)
		wantEqual(t, "the escalations logged", strings.Count(r.log.String(), "sig-audit op=escalation principal=ab"), 1)

		r.log.Reset()
		r.sources()[1].rations.renew(t.Context())
		r.report(forgery(""))
		for _, part := range []string{"logger=payments failures=301 escalations=0", "outcome=invalid"} {
			wantEqual(t, "how often the next period's log has "+part, strings.Count(r.log.String(), part), 1)
		}
	})
}

func TestTheGaugeFollowsARelabelledSource(t *testing.T) {
	onFakeClock(t, func(t *testing.T, db *store.Store) {
		source := payments()
		r := newReplica(t, db, source)
		r.report(forgery("ab"), forgery("ab"), forgery("cd"), forgery("ef"))
		source.Network = ""
		must(t, r.Configure(only(source), redact.Known{}))

		families, err := r.registry.Gather()
		must(t, err)
		gauges := map[string]float64{}
		for _, family := range families {
			for _, series := range family.GetMetric() {
				if family.GetName() != "identity_throttled_principals" {
					continue
				}
				var labels string
				for _, label := range series.GetLabel() {
					labels += label.GetValue()
				}
				gauges[labels] = series.GetGauge().GetValue()
			}
		}
		wantEqual(t, "the gauges", gauges, map[string]float64{"blocked": 1, "soft": 2, "blockedportal": 0, "softportal": 0})
	})
}

func TestABacklogDoesNotUndoARelease(t *testing.T) {
	onFakeClock(t, func(t *testing.T, db *store.Store) {
		r := newReplica(t, db, payments())
		late := forgery("ab")
		late.Time = time.Now().Add(-time.Second)
		r.repeat(2, late)
		r.wantLevels("ab blocked")
		must(t, r.release("ab"))
		r.repeat(2, late)
		r.wantLevels()
		r.repeat(2, forgery("ab"))
		r.wantLevels("ab blocked")
	})
}
