package hub

// The hub's timing.
const (
	PingInterval = pingInterval
	SilenceLimit = silenceLimit
	WriteTimeout = writeTimeout
)

// Ping does what Run does at each tick.
func (h *Hub) Ping() { h.ping() }
