package testenv

import (
	"testing"
	"time"
)

// Patience is how long a test waits for something that should happen. It is
// generous because only a failing test waits it out.
const Patience = 30 * time.Second

// WaitUntil polls a condition, and ends the test if it does not come true within [Patience].
func WaitUntil(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatalf("waited %v until %s", Patience, what)
		}
	}
}
