package config

// A RateLimit bounds what one client address may ask of the public routes.
type RateLimit struct {
	// Rate is in requests a second, sustained.
	Rate float64
	// Burst is how many requests may come at once.
	Burst int
	// Sockets is how many WebSockets may be open at once.
	Sockets int
}

func readRateLimit(v value) RateLimit {
	const (
		defaultRate, defaultBurst, defaultSockets = 200, 400, 1000
		slowestRate, highestLimit                 = 0.01, 1_000_000_000
	)
	limits := v.mapping()
	return RateLimit{
		Rate:    limits.key("rate").number(defaultRate, slowestRate, highestLimit),
		Burst:   limits.key("burst").integer(defaultBurst, 1, highestLimit),
		Sockets: limits.key("sockets").integer(defaultSockets, 1, highestLimit),
	}
}
