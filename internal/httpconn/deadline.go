package httpconn

import (
	"cmp"
	"net"
	"sync"
	"time"
)

// deadlines keep a distant deadline from the socket for a while. net/http sets
// four for each request and replaces them within microseconds, and their timers
// cost a twentieth of a short answer. Each still reaches the socket before it is due.
type deadlines struct {
	socket net.Conn
	delay  time.Duration

	mu          sync.Mutex
	read, write deadline
	// timer settles the deadlines at settleAt. It is nil while they are settled.
	timer    *time.Timer
	settleAt time.Time
}

type deadline struct {
	wanted time.Time
	// isOnSocket reports that the socket has a deadline, which is then the wanted one.
	isOnSocket bool
}

// A setter is [net.Conn.SetReadDeadline] or [net.Conn.SetWriteDeadline].
type setter func(net.Conn, time.Time) error

func (c *conn) SetDeadline(t time.Time) error {
	return cmp.Or(c.SetReadDeadline(t), c.SetWriteDeadline(t))
}

func (c *conn) SetReadDeadline(t time.Time) error {
	return c.deadlines.set(&c.deadlines.read, net.Conn.SetReadDeadline, t)
}

func (c *conn) SetWriteDeadline(t time.Time) error {
	return c.deadlines.set(&c.deadlines.write, net.Conn.SetWriteDeadline, t)
}

func (d *deadlines) set(one *deadline, set setter, t time.Time) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.timer == nil {
		d.settleAt, d.timer = time.Now().Add(d.delay), time.AfterFunc(d.delay, d.settle)
	}
	if one.wanted = t; t.After(d.settleAt) {
		t = time.Time{}
	}
	return d.applyLocked(one, set, t)
}

// settle gives the socket the deadlines that are wanted.
func (d *deadlines) settle() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.timer != nil {
		d.timer.Stop()
		d.timer = nil
	}
	// Only a closed socket refuses, and it needs none.
	_ = d.applyLocked(&d.read, net.Conn.SetReadDeadline, d.read.wanted)
	_ = d.applyLocked(&d.write, net.Conn.SetWriteDeadline, d.write.wanted)
}

func (d *deadlines) applyLocked(one *deadline, set setter, t time.Time) error {
	if t.IsZero() && !one.isOnSocket {
		return nil
	}
	one.isOnSocket = !t.IsZero()
	return set(d.socket, t)
}
