package auth

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/statusportal/portal/domain/fault"
)

// A crowd is callers who each keep their slot for a second.
type crowd struct {
	queue                    *hashQueue
	callers                  sync.WaitGroup
	hashing, served, refused atomic.Int32
}

func (c *crowd) send(t *testing.T, lanes ...string) {
	c.callers.Go(func() {
		leave, err := c.queue.enter(t.Context(), lanes...)
		if fault.CodeOf(err) == fault.RateLimited {
			c.refused.Add(1)
			return
		}
		defer leave()
		if n := c.hashing.Add(1); n > hashSlots {
			t.Errorf("%d hashes run at once", n)
		}
		time.Sleep(time.Second)
		c.hashing.Add(-1)
		c.served.Add(1)
	})
}

func TestAFloodHoldsUpOnlyItsOwnLane(t *testing.T) {
	for _, test := range []struct {
		name    string
		lanes   []string
		maxWait time.Duration
	}{
		{"another network", []string{"home ada", "home"}, 0},
		{"another account", []string{"office ada", "office"}, time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			flood := crowd{queue: newHashQueue()}
			defer flood.callers.Wait()
			for range 100 {
				flood.send(t, "office admin", "office")
			}
			synctest.Wait()

			start := time.Now()
			leave, err := flood.queue.enter(t.Context(), test.lanes...)
			if err != nil {
				t.Fatalf("%s: %v", test.name, err)
			}
			leave()
			if waited := time.Since(start); waited > test.maxWait {
				t.Errorf("%s waited %v, want %v at most", test.name, waited, test.maxWait)
			}
		})
	}
}

func TestConcurrencyAndWaitingAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		flood, start := crowd{queue: newHashQueue()}, time.Now()
		for i := range 200 {
			flood.send(t, fmt.Sprint("account ", i), fmt.Sprint("network ", i%50))
		}
		flood.callers.Wait()

		if took := time.Since(start); took > maxHashWait+time.Second {
			t.Errorf("the last caller was answered after %v", took)
		}
		if served, refused := flood.served.Load(), flood.refused.Load(); served < 20 || refused == 0 {
			t.Errorf("%d were served and %d refused, want the slots kept busy and the rest refused", served, refused)
		}
		if len(flood.queue.lanes) != 0 || !flood.queue.slots.TryAcquire(hashSlots) {
			t.Errorf("%d lanes are left behind, or a slot is", len(flood.queue.lanes))
		}
	})
}
