package escalation_test

import (
	"testing"
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/sigobserve"
)

func TestAdoptedBlockEndsOnTimeHoweverOftenItIsRepeated(t *testing.T) {
	r := newRig(t, enforcing())
	standing := escalation.Standing{
		Principal: "a", Level: blocked, Reason: sigobserve.ReasonRate,
		Since: origin().Add(-50 * time.Second), Until: origin().Add(10 * time.Second),
	}
	r.Adopt(standing)
	if got := r.Standing("a"); got != standing || !r.transitions[0].Adopted {
		t.Errorf("Standing = %+v after %+v, want it as adopted", got, r.transitions)
	}
	for r.now < 20*time.Second {
		r.advanceTo(r.now + time.Second)
		r.Adopt(standing)
	}
	if r.transitions[1].Adopted {
		t.Error("the end of the block counts as adopted")
	}
	r.wantMoves("-50s blocked rate", "10s soft block_expired")
}

func TestStandingsPassBetweenEnginesOnTheRealClock(t *testing.T) {
	portal, client := newEngine(t, enforcing()), newEngine(t, enforcing())
	for range 100 {
		portal.Observe(verification("a", invalid))
	}
	want := portal.Standing("a")
	for range 100 {
		client.Adopt(want)
	}
	if got := client.Standing("a"); got.Level != blocked || !got.Since.Equal(want.Since) || !got.Until.Equal(want.Until) {
		t.Errorf("Standing = %+v, want %+v", got, want)
	}
}
