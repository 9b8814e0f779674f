package hub

import (
	"runtime"
	"slices"
	"sync"
	"time"
)

// turn is how long writers follow one another before other goroutines get the core.
const turn = 5 * time.Millisecond

// A backlog is the sockets that wait for a writer, each at most once.
//
// A writer serves one socket after another, which costs far less than a
// goroutine for each. So that a write that blocks delays nobody, a spare writer
// is always ready to run while sockets wait. The scheduler starts it when a
// core has nothing else to do, or when a writer's time slice is over.
type backlog struct {
	// turnBegan is the spare's alone, and under mu while there is none.
	turnBegan time.Time

	mu       sync.Mutex
	sockets  []*socket
	hasSpare bool
	// writers counts those that have started, and so numbers them.
	writers int
}

// wake has every socket catch up.
func (b *backlog) wake(sockets []*socket) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.hasSpare {
		b.turnBegan = time.Now()
	}
	b.sockets = slices.Grow(b.sockets, len(sockets))
	for _, s := range sockets {
		if s.wake() {
			b.sockets = append(b.sockets, s)
		}
	}
	b.keepSpareLocked()
}

func (b *backlog) keepSpareLocked() {
	if len(b.sockets) > 0 && !b.hasSpare {
		b.hasSpare = true
		go b.write()
	}
}

func (b *backlog) write() {
	// A new goroutine runs before all that wait, so a line of spares would starve
	// the HTTP server. If every spare gave way, each slow reader would cost a turn.
	if time.Since(b.turnBegan) > turn {
		runtime.Gosched()
		b.turnBegan = time.Now()
	}

	b.mu.Lock()
	b.hasSpare = false
	b.writers++
	// A writer retires once there is a newer one for each core.
	retirement := b.writers + runtime.GOMAXPROCS(0)
	b.mu.Unlock()

	for s := b.next(retirement); s != nil; s = b.next(retirement) {
		s.writeUntilCaughtUp()
	}
}

func (b *backlog) next(retirement int) (s *socket) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.sockets) == 0 || b.writers >= retirement {
		return nil
	}
	s, b.sockets[0] = b.sockets[0], nil
	b.sockets = b.sockets[1:]
	b.keepSpareLocked()
	return s
}
