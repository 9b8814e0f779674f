package auth

import (
	"crypto/rand"
	"runtime"
	"strings"
	"testing"
)

func TestPasswordsAreSaltedArgon2id(t *testing.T) {
	s, password := New(Options{}), "caf\u00e9 "+rand.Text()
	first, err := s.hashPassword(t.Context(), "lane", password)
	if err != nil || !strings.HasPrefix(first, "$argon2id$v=19$m=19456,t=2,p=1$") {
		t.Fatalf("hashPassword() = %q, %v", first, err)
	}
	if second, err := s.hashPassword(t.Context(), "lane", password); err != nil || second == first {
		t.Errorf("a second hash is %q, %v, want another", second, err)
	}

	otherCost, decomposed := hashCost{memoryKiB: 8, passes: 1}, strings.Replace(password, "\u00e9", "e\u0301", 1)
	if !otherCost.matches(decomposed, first) {
		t.Error("the password stops matching with another keyboard, or after the cost has changed")
	}
	if otherCost.matches(password+" ", first) {
		t.Error("another password matches")
	}
}

// Memory stands in for time, which a test cannot measure reliably.
func TestAMissingHashCostsAsMuchAsARealOne(t *testing.T) {
	cost := New(Options{}).hashCost
	for _, stored := range []string{"", "$argon2id$v=19$m=8,t=0,p=1$AAAA$AAAA"} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		matches := cost.matches("", stored)
		runtime.ReadMemStats(&after)
		if usedKiB := (after.TotalAlloc - before.TotalAlloc) >> 10; matches || usedKiB < uint64(cost.memoryKiB) {
			t.Errorf("against %q: matches = %t using %d KiB, want false using %d", stored, matches, usedKiB, cost.memoryKiB)
		}
	}
}
