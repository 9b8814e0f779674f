package hub

// The hub's timing.
const (
	PingInterval = pingInterval
	SilenceLimit = silenceLimit * pingInterval
	WriteTimeout = writeTimeout
)

// Ping pings every socket.
func (h *Hub) Ping() { h.ping() }

// RunOutOfPatience has the silence limit pass for every socket.
func (h *Hub) RunOutOfPatience() {
	for range silenceLimit {
		h.dropSilent()
	}
}

// NewWire wraps a connection as Accept does.
var NewWire = newWire
