package escalation_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/escalation"
)

// A call is made at one time and heard of at another.
type call struct{ made, heard time.Duration }

// reported spreads calls over instances, each of which sends batches at its own pace and with its own delay.
func reported(rng *rand.Rand, made []time.Duration, instances int) []call {
	paces, delays := make([]time.Duration, instances), make([]time.Duration, instances)
	for i := range instances {
		paces[i] = pick(rng, 250*time.Millisecond, time.Second, 10*time.Second)
		delays[i] = pick(rng, 0, 40*time.Millisecond, 3*time.Second, 30*time.Second)
	}
	calls := make([]call, len(made))
	for n, at := range made {
		i := rng.IntN(instances)
		calls[n] = call{at, at.Truncate(paces[i]) + paces[i] + delays[i] + time.Duration(i)}
	}
	slices.SortStableFunc(calls, func(a, b call) int { return cmp.Compare(a.heard, b.heard) })
	return calls
}

// meter tells the engine of calls as the portal does, and returns how many were refused.
func (r *rig) meter(calls []call) (refused int) {
	for _, c := range calls {
		r.now = c.heard
		r.verify("a", 1, ok)
		if r.Meter("a", origin().Add(c.made)) {
			refused++
		}
	}
	return refused
}

// evenly returns the times of n calls over a span.
func evenly(n int, span time.Duration) []time.Duration {
	made := make([]time.Duration, n)
	for i := range made {
		made[i] = span * time.Duration(i) / time.Duration(n)
	}
	return made
}

// utmost returns calls that take every token that a bucket has, between pauses.
func utmost(rng *rand.Rand, rate float64, burst int) (made []time.Duration) {
	var now time.Duration
	for tokens := float64(burst); len(made) < 3000; {
		for ; tokens >= 1; tokens-- {
			made = append(made, now)
		}
		pause := pick(rng, time.Second/64, time.Second/8, time.Second, 4*time.Second)
		now, tokens = now+pause, min(tokens+rate*pause.Seconds(), float64(burst))
	}
	return made
}

func TestHonestCallerIsNeverRefusedHoweverItsCallsArrive(t *testing.T) {
	for seed := range uint64(24) {
		rng, c := rand.New(rand.NewPCG(seed, 0)), escalation.DefaultConfig()
		c.Rate = pick(rng, 0.5, 8, 200)
		c.Burst = int(c.Rate*pick(rng, 1.0, 2, 10)) + 1
		calls := reported(rng, utmost(rng, c.Rate, c.Burst), 1+rng.IntN(4))
		if seed%4 == 0 {
			rng.Shuffle(len(calls), func(i, j int) { calls[i].made, calls[j].made = calls[j].made, calls[i].made })
			for i := range calls {
				calls[i].heard = calls[len(calls)-1].heard
			}
		}
		if r := newRig(t, c); r.meter(calls) > 0 || len(r.transitions) > 0 {
			t.Errorf("seed %d: %+v", seed, r.transitions)
		}
	}
}

func TestFloodIsCaughtThoughNoInstanceSeesIt(t *testing.T) {
	for seed := range uint64(8) {
		rng, r := rand.New(rand.NewPCG(seed, 0)), newRig(t, escalation.DefaultConfig())
		// Half again the rate, which is half of it for each instance.
		if r.meter(reported(rng, evenly(300*60, time.Minute), 3)) == 0 || r.Standing("a").Level != soft {
			t.Errorf("seed %d: %+v", seed, r.Standing("a"))
		}
	}
}

func TestLateBurstIsCaughtBehindFreshCalls(t *testing.T) {
	r := newRig(t, escalation.DefaultConfig())
	r.meter([]call{{30 * time.Second, 30 * time.Second}})
	r.meter(slices.Repeat([]call{{0, 30 * time.Second}}, 500))
	r.wantMoves()
	r.meter([]call{{0, 30 * time.Second}})
	r.wantMoves("30s soft rate")
}

func TestBatchIsRefusedAsItsCallsWouldHaveBeen(t *testing.T) {
	r := newRig(t, escalation.DefaultConfig())
	if got := r.meter(slices.Repeat([]call{{0, 30 * time.Second}}, 1000)); got != 1000-400-100 {
		t.Errorf("%d calls were refused, want all but the full bucket and the reduced one", got)
	}
}

func TestBacklogDoesNotUndoARelease(t *testing.T) {
	r := newRig(t, escalation.DefaultConfig())
	flood := slices.Repeat([]call{{0, time.Second}}, 1000)
	r.meter(flood)
	r.Release("a")
	r.meter(flood)
	r.wantMoves("1s soft rate", "1s normal released")
}

func TestLateCallIsNoDebtAfterALiveOne(t *testing.T) {
	r := newRig(t, enforcing())
	r.meter([]call{{0, 0}})
	r.now = time.Minute
	r.wantAllowed("a", 1)
	if r.meter([]call{{30 * time.Second, time.Minute}}) > 0 {
		t.Error("the late call was refused")
	}
}
