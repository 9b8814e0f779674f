package escalation_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/sigobserve"
)

func pick[T any](rng *rand.Rand, from ...T) T { return from[rng.IntN(len(from))] }

func randomConfig(rng *rand.Rand) escalation.Config {
	ticks := func(most int) time.Duration { return time.Duration(1+rng.IntN(most)) * modelTick }
	return escalation.Config{
		Mode:                          pick(rng, escalation.ModeEnforce, escalation.ModeEnforce, escalation.ModeMonitor),
		Rate:                          pick(rng, 0.5, 1, 2, 4, 8),
		Burst:                         1 + rng.IntN(8),
		Window:                        6 * ticks(8),
		MinSamples:                    1 + rng.IntN(8),
		ErrorRateThreshold:            pick(rng, 0.2, 0.5, 1, 2),
		InvalidSignatureRateThreshold: pick(rng, 0.2, 0.5, 1, 2),
		QuotaReductionFactor:          pick(rng, 0.25, 0.5, 1),
		SoftDuration:                  ticks(30),
		BlockDuration:                 ticks(30),
		DeescalateAfter:               ticks(30),
		IdleTTL:                       ticks(30),
		MaxPrincipals:                 100,
	}
}

// act makes one random call on the engine and on the model, and compares the answers.
func act(rng *rand.Rand, e *escalation.Engine, principal string, m *model) error {
	switch n := rng.IntN(100); {
	case n < 15:
		at := origin().Add(m.now + pick(rng, 0, time.Hour))
		if got, want := e.Meter(principal, at), m.meter().RetryAfter > 0; got != want {
			return fmt.Errorf("at %v, Meter = %v, want %v", m.now, got, want)
		}
	case n < 40:
		if got, want := refusal(e.Allow(principal)), m.allow(); got != want {
			return fmt.Errorf("at %v, Allow = %+v, want %+v", m.now, got, want)
		}
	case n < 42:
		level := pick(rng, normal, soft, blocked)
		since, until := m.now+pick[time.Duration](rng, -20, -1, 0, 3)*modelTick, m.now+pick[time.Duration](rng, -1, 0, 1, 9, 40)*modelTick
		e.Adopt(escalation.Standing{
			Principal: principal, Level: level, Reason: sigobserve.ReasonErrorRate, Since: origin().Add(since), Until: origin().Add(until),
		})
		m.adopt(level, sigobserve.ReasonErrorRate, since, until)
	case n < 46:
		if got := e.Standing(principal); got.Level != m.level || m.level != normal && got.Until.Sub(origin()) != m.until {
			return fmt.Errorf("at %v, Standing = %+v, want %s until %v", m.now, got, m.level, m.until)
		}
	case n < 99:
		event := sigobserve.Event{
			Principal: principal,
			Op:        pick(rng, sigobserve.OpVerify, sigobserve.OpVerify, sigobserve.OpSign, sigobserve.OpEscalation),
			Outcome:   pick(rng, ok, ok, ok, broken, invalid, sigobserve.OutcomeThrottled),
		}
		e.Observe(event)
		m.observe(event)
	default:
		if got, want := e.Release(principal), m.release(); got != want {
			return fmt.Errorf("at %v, Release = %v, want %v", m.now, got, want)
		}
	}
	return nil
}

// compare plays rounds of random traffic, with a step of the clock after each.
// Within a round, spawn runs each principal's calls, and sometimes an Advance.
func compare(t *testing.T, seed uint64, count int, spawn func(*sync.WaitGroup, func())) {
	t.Helper()
	var (
		rng    = rand.New(rand.NewPCG(seed, 0))
		config = randomConfig(rng)
		now    time.Duration
		moves  = map[string][]move{}
		models = map[string]*model{}
		ids    = principals(count)
	)
	e := newEngine(t, config,
		escalation.WithClock(func() time.Time { return origin().Add(now) }),
		escalation.WithTransitions(func(tr escalation.Transition) {
			moves[tr.Principal] = append(moves[tr.Principal], move{tr.Since.Sub(origin()), tr.Previous, tr.Level, tr.Reason})
		}))
	e.Advance() // aligns the window's steps with the model's
	for _, id := range ids {
		models[id] = newModel(config)
	}

	for round := 0; round < 150 && !t.Failed(); round++ {
		if rng.IntN(15) == 0 {
			config = pick(rng, config, randomConfig(rng))
			config.Mode = pick(rng, escalation.ModeEnforce, escalation.ModeEnforce, escalation.ModeMonitor, escalation.ModeOff)
			if err := e.Reconfigure(config); err != nil || e.Config() != config {
				t.Fatalf("seed %d: Reconfigure = %v, and Config = %+v", seed, err, e.Config())
			}
			for _, m := range models {
				m.reconfigure(config)
			}
		}
		var wg sync.WaitGroup
		if rng.IntN(3) == 0 {
			spawn(&wg, e.Advance)
		}
		for _, id := range ids {
			own := rand.New(rand.NewPCG(rng.Uint64(), 0))
			spawn(&wg, func() {
				for range pick(own, 0, 0, 1, 3, 10) {
					if err := act(own, e, id, models[id]); err != nil {
						t.Errorf("seed %d: %v", seed, err)
					}
				}
			})
		}
		wg.Wait()
		for range pick(rng, 0, 1, 1, 2, 5, 25) {
			now += modelTick
			for _, m := range models {
				m.tick()
			}
		}
	}

	e.Advance()
	for id, m := range models {
		if !slices.Equal(moves[id], m.moves) {
			t.Fatalf("seed %d, %+v:\ntransitions %v\nwant        %v", seed, config, moves[id], m.moves)
		}
	}
}

func TestEngineAgreesWithTheModel(t *testing.T) {
	for seed := range uint64(100) {
		compare(t, seed, 3, func(_ *sync.WaitGroup, f func()) { f() })
	}
}

func TestEngineAgreesWithTheModelFromManyGoroutines(t *testing.T) {
	for seed := range uint64(5) {
		compare(t, seed, 32, (*sync.WaitGroup).Go)
	}
}

func TestContendedBucketYieldsEachTokenOnce(t *testing.T) {
	e := newEngine(t, enforcing(), escalation.WithClock(origin))
	var (
		allowed atomic.Int64
		wg      sync.WaitGroup
	)
	for range 16 {
		wg.Go(func() {
			for range 100 {
				if e.Allow("a") == nil {
					allowed.Add(1)
				}
			}
		})
	}
	wg.Wait()
	if got := allowed.Load(); got != 400+100 {
		t.Errorf("%d calls were allowed, want the full bucket and the reduced one", got)
	}
}

func TestTransitionsChainUnderContentionAndEviction(t *testing.T) {
	for seed := range uint64(5) {
		config := randomConfig(rand.New(rand.NewPCG(seed, 0)))
		config.MaxPrincipals = 8
		var (
			reads atomic.Int64
			wg    sync.WaitGroup
			ids   = principals(12)
			last  = map[string]sigobserve.Level{}
		)
		e := newEngine(t, config,
			escalation.WithClock(func() time.Time { return origin().Add(time.Duration(reads.Add(1)) * time.Millisecond) }),
			escalation.WithTransitions(func(tr escalation.Transition) {
				if level, seen := last[tr.Principal]; seen && tr.Previous != level {
					t.Errorf("seed %d: %+v follows %s", seed, tr, level)
				}
				last[tr.Principal] = tr.Level
			}))
		for worker := range uint64(8) {
			wg.Go(func() {
				rng := rand.New(rand.NewPCG(seed, worker))
				for range 500 {
					_ = e.Allow(pick(rng, ids...))
					e.Observe(verification(pick(rng, ids...), pick(rng, ok, ok, invalid, broken)))
					e.Meter(pick(rng, ids...), origin().Add(time.Duration(reads.Load()-rng.Int64N(2000))*time.Millisecond))
					pick(rng, e.Advance, func() { e.Throttled() }, func() { e.Release(ids[0]) }, func() {
						e.Adopt(escalation.Standing{Principal: ids[1], Level: blocked, Until: origin().Add(5 * time.Second)})
					}, func() {
						changed := config
						changed.Burst, changed.Mode = 1+rng.IntN(8), pick(rng, config.Mode, config.Mode, escalation.ModeOff)
						_ = e.Reconfigure(changed)
					})()
				}
			})
		}
		wg.Wait()
		if got := e.Tracked(); got > config.MaxPrincipals {
			t.Errorf("seed %d: Tracked = %d, above the cap", seed, got)
		}
	}
}
