package fleet

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/sigreport"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/testenv"
)

// noStatus is a portal that has no status yet, and so no component to degrade.
type noStatus struct{ Alerts }

func (noStatus) Situation() *status.Situation { return nil }

func TestACalmFleetStoresAndEndsALevelOnTime(t *testing.T) {
	onFakeClock(t, func(t *testing.T, db *store.Store) {
		source := payments()
		source.Policy.SoftDuration, source.Policy.DeescalateAfter = time.Second, time.Second
		r := newReplica(t, db, source)
		r.options.Alerts = noStatus{}
		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		defer running.Wait()
		defer stop()
		running.Go(func() { r.Run(ctx) })
		stored := func() (levels []sigobserve.Level) {
			synctest.Wait()
			for _, transition := range r.paymentsReport().Transitions {
				levels = append(levels, transition.Level)
			}
			return levels
		}

		time.Sleep(time.Second)
		wantEqual(t, "whether it is calm", r.isCalm(), true)
		r.report(forgery("ab"))
		wantEqual(t, "what is stored at once", stored(), []sigobserve.Level{sigobserve.LevelSoft})
		time.Sleep(time.Second + advanceInterval)
		wantEqual(t, "what is stored once it has run out", stored(), []sigobserve.Level{sigobserve.LevelNormal, sigobserve.LevelSoft})
	})
}

func TestRunningReplicasConvergeAfterForgeriesReleasesAndReloads(t *testing.T) {
	eachPair(t, func(t *testing.T, a, b *replica) {
		const principals = 20
		ctx, stop := context.WithCancel(t.Context())
		var running, traffic sync.WaitGroup
		defer running.Wait()
		defer stop()
		for _, r := range []*replica{a, b} {
			r.options.Alerts = noStatus{}
			running.Go(func() { r.Run(ctx) })
			traffic.Go(func() {
				for i := range 3 * principals {
					err := r.Take(sigreport.Batch{Source: "payments", Events: []sigreport.Event{forgery(strconv.Itoa(i % principals))}})
					if i%10 == 0 {
						err = errors.Join(err, r.release("0"), r.Configure(only(payments()), redact.Known{}))
					}
					if err != nil {
						t.Error(err)
					}
				}
			})
		}
		traffic.Wait()
		must(t, a.release("0"))

		testenv.WaitUntil(t, "both replicas block all but the released, until the same times", func() bool {
			ends := func(r *replica) (list []string) {
				for _, s := range r.principals() {
					list = append(list, s.Principal+" "+string(s.Level)+" "+s.Until.String())
				}
				return slices.Sorted(slices.Values(list))
			}
			return a.paymentsReport().Blocked == principals-1 && len(ends(a)) == principals-1 && slices.Equal(ends(a), ends(b))
		})
	})
}
