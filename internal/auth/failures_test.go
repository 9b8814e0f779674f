package auth

import (
	"strconv"
	"testing"
	"time"
)

func TestTheFailureTableForgetsTheQuietestWhenFull(t *testing.T) {
	table, now := newFailureTable(), time.Now()
	for i := range maxNetworks + 1 {
		table.add(strconv.Itoa(i), now)
	}
	if newest, oldest := table.add(strconv.Itoa(maxNetworks), now), table.add("0", now); newest != 2 || oldest != 1 {
		t.Errorf("the newest network has %d failures and the oldest %d, want 2 and 1", newest, oldest)
	}
}
