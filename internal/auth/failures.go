package auth

import (
	"net/netip"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/statusportal/portal/internal/ratelimit"
)

const (
	// maxNetworks bounds the table. When it is full, the network that has been
	// quiet for longest is forgotten, and starts again at the shortest delay.
	maxNetworks = 10_000
	// failureMemory is how long a network must be quiet to be forgiven.
	failureMemory = 15 * time.Minute

	// minFailureDelay hides the small differences in work between failures.
	minFailureDelay = 100 * time.Millisecond
	maxFailureDelay = 3 * time.Second
	// honestFailures is how many typing mistakes get the shortest delay.
	honestFailures = 3

	// auditedFailures is how many failures in a streak each get an audit entry.
	// From then on one in as many does, so that a flood cannot fill the disk.
	auditedFailures = 100
)

// A streak counts the failures from one network since it was last quiet.
type streak int

// delay is how long to hold back the answer to the streak's latest failure.
func (n streak) delay() time.Duration {
	delay := minFailureDelay
	for i := streak(honestFailures); i < n && delay < maxFailureDelay; i++ {
		delay *= 2
	}
	return min(delay, maxFailureDelay)
}

func (n streak) audited() bool { return n <= auditedFailures || n%auditedFailures == 0 }

// A failureTable remembers which networks have been failing to sign in.
type failureTable struct {
	mu       sync.Mutex
	networks *simplelru.LRU[string, networkFailures]
}

type networkFailures struct {
	streak streak
	latest time.Time
}

func newFailureTable() *failureTable {
	networks, err := simplelru.NewLRU[string, networkFailures](maxNetworks, nil)
	if err != nil {
		panic(err) // Only a size below one fails.
	}
	return &failureTable{networks: networks}
}

// add counts one more failure from a network.
func (t *failureTable) add(network string, now time.Time) streak {
	t.mu.Lock()
	defer t.mu.Unlock()
	failures, _ := t.networks.Get(network)
	if now.Sub(failures.latest) >= failureMemory {
		failures.streak = 0
	}
	t.networks.Add(network, networkFailures{streak: failures.streak + 1, latest: now})
	return failures.streak + 1
}

// networkOf names what one client controls, as the rate limits count it.
// Whatever is not an IP address shares one name.
func networkOf(address string) string {
	ip, err := netip.ParseAddr(address)
	if err != nil {
		return "unknown"
	}
	return ratelimit.Client(ip).String()
}
