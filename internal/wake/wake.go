// Package wake lets one goroutine tell another's loop that there is work.
package wake

// Nudge wakes a loop whose channel has room for one signal. It never waits, so
// nudges that come before the loop has woken count as one.
func Nudge(loop chan<- struct{}) {
	select {
	case loop <- struct{}{}:
	default:
	}
}
