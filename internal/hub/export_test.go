package hub

// The hub's timing.
const (
	PingInterval = pingInterval
	SilenceLimit = silenceLimit
	WriteTimeout = writeTimeout
)

// Ping does what Run does at each tick.
func (h *Hub) Ping() { h.ping() }

// RunOutOfPatience has the silence limit pass for every socket.
func (h *Hub) RunOutOfPatience() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, s := range h.sockets {
		s.silence.Reset(0)
	}
}

// NewWire wraps a connection as Accept does.
var NewWire = newWire
