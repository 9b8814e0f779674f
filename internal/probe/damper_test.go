package probe

import (
	"testing"

	"github.com/statusportal/portal/domain/status"
)

func TestDamping(t *testing.T) {
	states := map[rune]status.DependencyState{'h': status.Healthy, 's': status.Slow, 'u': status.Unavailable}
	// A letter is a state, and a dot a finding that gives no verdict.
	tests := []struct {
		name               string
		stored             status.DependencyState
		findings, verdicts string
	}{
		{name: "flapping", findings: "huuhuuh", verdicts: "h..h..h"},
		{name: "an outage", findings: "huuuuh", verdicts: "h..uuh"},
		{name: "down from the start", findings: "uuu", verdicts: "..u"},
		{name: "slowness", findings: "hsshsssh", verdicts: "h..h..sh"},
		{name: "slow and failing by turns", findings: "hususu", verdicts: "h..sss"},
		{name: "slow, then down", findings: "sssuuu", verdicts: "..sssu"},
		{name: "down, then slow", findings: "uuus", verdicts: "..us"},
		{name: "down before the start", stored: status.Unavailable, findings: "uh", verdicts: "uh"},
		{name: "up before the start", stored: status.Healthy, findings: "uuu", verdicts: "..u"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			d := damper{state: test.stored}
			for i, letter := range test.findings {
				var got status.DependencyState
				if d.judge(finding{state: states[letter]}, 3) {
					got = d.state
				}
				if want := states[rune(test.verdicts[i])]; got != want {
					t.Errorf("finding %d gives %q, want %q", i, got, want)
				}
			}
		})
	}
}
