package main

import (
	"fmt"
	"strings"
	"testing"
)

const replayConfig = "escalation:\n  pay: {minSamples: 1, rate: 1, burst: 1, softDuration: 10s, blockDuration: 5s, deescalateAfter: 10s}\n"

func replayLine(second int, principal, rest string) string {
	return fmt.Sprintf(`{"op":"verify","principal":%q,"time":"2026-01-02T13:00:%02d+01:00",%s}`+"\n", principal, second, rest)
}

func TestReplayPrintsTransitionsUpToTheLastEvent(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "portal.yaml", replayConfig)
	const forged, metered = `"outcome":"invalid"`, `"outcome":"ok","metered":true`
	events := replayLine(0, "AA", forged) + replayLine(1, "aa", forged) + replayLine(2, "aa", metered) +
		replayLine(8, "bb", metered) + replayLine(8, "bb", metered) + replayLine(17, "", metered)
	want := outcome{
		stdout: `{"time":"2026-01-02T12:00:00Z","principal":"aa","level":"soft","reason":"invalid_signature_rate"}
{"time":"2026-01-02T12:00:01Z","principal":"aa","level":"blocked","reason":"invalid_signature_rate"}
{"time":"2026-01-02T12:00:06Z","principal":"aa","level":"soft","reason":"block_expired"}
{"time":"2026-01-02T12:00:08Z","principal":"bb","level":"soft","reason":"rate"}
{"time":"2026-01-02T12:00:16Z","principal":"aa","level":"normal","reason":"quiet_period"}
`,
		stderr: `6 events over 17s, judged by the source pay
enforce would have refused 2 of 4 metered calls
transitions: 3 to soft, 1 to blocked, 1 to normal
`,
	}
	sh := newShell(t)
	fromWindows := "\ufeff" + strings.TrimSpace(strings.ReplaceAll(events, "\n", "\r\n \r\n"))
	for _, got := range []outcome{
		sh.succeeds("", "replay", writeFile(t, "events.jsonl", events), "--source", "pay"),
		sh.succeeds(fromWindows, "replay", "-", "--source", "pay"),
	} {
		if got != want {
			t.Errorf("got %+v\nwant %+v", got, want)
		}
	}
	if got := sh.succeeds(events, "replay", "-"); got.stdout != "" {
		t.Errorf("the default policy gave %s", got.stdout)
	}
}

func TestReplayNamesFileLineAndCause(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "portal.yaml", replayConfig)
	sh, first := newShell(t), replayLine(5, "aa", `"outcome":"ok"`)+"\n"
	for line, cause := range map[string]string{
		replayLine(3, "aa", `"outcome":"ok"`):       "time is 2s before that of the previous event",
		replayLine(6, "aa", `"outcome":"fine"`):     "outcome must be one of ok, error",
		replayLine(6, "aa", `"outcome":"ok","x":1`): "event may have only the fields",
		`{"op":"verify","outcome":"ok"}`:            "time is required",
		`{"op":"verify","outc`:                      "The JSON is malformed",
		strings.Repeat("x", maxReplayLine):          "the line is longer than 1 MiB",
	} {
		sh.fails("events.jsonl:3: "+cause, "", "replay", writeFile(t, "events.jsonl", first+line))
	}
	sh.fails("standard input:1: event must be a JSON object", "[]", "replay", "-")
	sh.fails("absent.jsonl: no such file", "", "replay", "absent.jsonl")
	sh.fails("name a file", "", "replay")
	sh.fails(`there is no source "pey"; the sources are default, pay, portal`, "", "replay", "-", "--source", "pey")
}
