package sigstack_test

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/statusportal/portal/client/sigstack"
	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/signature"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/sigreport"
)

func success() sigobserve.Event {
	return sigobserve.Event{Op: sigobserve.OpSign, Principal: "a", Outcome: sigobserve.OutcomeOK}
}

// replay fails on a line that is bad or out of order.
func replay(t *testing.T, policy escalation.Config, recording []byte) (moves []sigreport.Move, totals sigreport.Totals) {
	t.Helper()
	player, err := sigreport.NewReplay(policy, func(m sigreport.Move) { moves = append(moves, m) })
	must(t, err)
	for line := range bytes.Lines(recording) {
		event, err := sigreport.DecodeEvent(line)
		must(t, err)
		must(t, player.Play(event))
	}
	return moves, player.Totals()
}

func TestAReplayMakesTheTransitionsOfTheLiveEngine(t *testing.T) {
	t.Parallel()
	for _, mode := range []escalation.Mode{escalation.ModeMonitor, escalation.ModeEnforce} {
		synctest.Test(t, func(t *testing.T) {
			policy := escalation.DefaultConfig()
			policy.Mode, policy.Rate, policy.Burst, policy.MinSamples = mode, 4, 8, 6
			policy.SoftDuration, policy.BlockDuration, policy.DeescalateAfter = 5*time.Second, 3*time.Second, 7*time.Second
			var (
				recording bytes.Buffer
				live      []sigreport.Move
				recorder  = sigstack.NewRecorder(&recording)
			)
			stack, err := sigstack.New(sigstack.Source{}, policy,
				sigstack.WithRegisterer(prometheus.NewRegistry()), sigstack.WithLogger(slog.New(slog.DiscardHandler)),
				sigstack.WithObserver(recorder),
				sigstack.WithEngine(escalation.WithTransitions(func(tr escalation.Transition) {
					live = append(live, sigreport.Move{Time: tr.Since.UTC(), Principal: tr.Principal, Level: tr.Level, Reason: tr.Reason})
				})))
			must(t, err)
			provider, err := signature.NewProvider(signature.ProviderConfig{})
			must(t, err)
			service := signature.NewService(provider, signature.NewDeserializer(stack), stack)

			honest, forger, flooder := newCaller(t, message), newCaller(t, "pay 500"), newCaller(t, message)
			for second := range 30 {
				callers := []caller{honest}
				if second < 8 {
					callers = append(slices.Repeat([]caller{flooder}, 10), honest, forger)
				}
				for _, c := range callers {
					time.Sleep(time.Second / time.Duration(len(callers)))
					stack.Throttled() // ends levels on time, as Run would
					_ = c.call(service)
				}
			}
			must(t, recorder.Flush())

			const throughEveryLevel = 4
			if replayed, _ := replay(t, policy, recording.Bytes()); len(live) < 2*throughEveryLevel || !slices.Equal(replayed, live) {
				t.Errorf("%s:\nreplayed %v\nlive     %v", mode, replayed, live)
			}
		})
	}
}

func TestConcurrentEventsAreRecordedInOrder(t *testing.T) {
	t.Parallel()
	var (
		recording bytes.Buffer
		callers   sync.WaitGroup
		recorder  = sigstack.NewRecorder(&recording)
	)
	for range 8 {
		callers.Go(func() {
			for range 500 {
				recorder.Observe(success())
			}
		})
	}
	callers.Wait()
	recorder.Observe(sigobserve.Event{Op: "made up"})
	must(t, recorder.Flush())
	if _, totals := replay(t, escalation.DefaultConfig(), recording.Bytes()); totals.Events != 8*500 || recorder.Dropped() != 1 {
		t.Errorf("%d events were recorded and %d dropped", totals.Events, recorder.Dropped())
	}
}

func TestAStuckDiskCostsEventsAndNoTime(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		const backlog = 1 << 16
		disk, file := io.Pipe()
		recorder := sigstack.NewRecorder(file)
		recorder.Observe(success())
		synctest.Wait()
		for range backlog + 7 {
			recorder.Observe(success())
		}
		if got := recorder.Dropped(); got != 7 {
			t.Errorf("Dropped = %d, want what did not fit", got)
		}

		full := errors.New("no space left")
		disk.CloseWithError(full)
		if err := recorder.Flush(); !errors.Is(err, full) || recorder.Dropped() != 1+backlog+7 {
			t.Errorf("Flush = %v, with %d dropped", err, recorder.Dropped())
		}
	})
}
