package e2e

import (
	"regexp"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

func TestConsoleUpdatesAroundAHalfTypedNote(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	p.change("/pause-control/activate", fields{"scope": "trading", "reason": "Orders cannot be saved."})
	console := p.openConsole()
	console.ClickButton("Add a note")
	console.Fill("#note-scope-trading", "The disk full")
	console.Eval(`document.activeElement.setSelectionRange(9, 9)`, nil)

	p.change("/status/degradation", fields{"componentId": "cache", "reason": "Pages load slowly."})
	console.WaitForText("Mark Cache as recovered")

	// Typing goes on wherever the focus and the caret now are.
	console.Eval(`document.execCommand("insertText", false, "was ")`, nil)
	console.ClickButton("Resume Trading")
	wantEqual(t, "the note", p.waitForEntry(status.PauseResumed).OperatorNote, "The disk was full")
}

func TestConsoleCountsDownAndExtendsInOneClick(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	console := p.openConsole()
	p.change("/pause-control/activate", fields{"scope": "payments", "reason": "Cards are declined.", "expiresAt": fromNow(time.Hour)})
	end := fromNow(9 * time.Minute)
	p.change("/status/maintenance", fields{"reason": "An upgrade.", "estimatedEndAt": end})

	const timer = "[role=timer]"
	reading, seen := regexp.MustCompile(`^in \d:\d\d$`), map[string]bool{}
	testenv.WaitUntil(t, "the countdown has moved", func() bool {
		if text := console.Text(timer); reading.MatchString(text) {
			seen[text] = true
		}
		return len(seen) == 2
	})
	wantEqual(t, "the countdowns, with one lock ending soon", console.Count(timer), 1)

	console.ClickButton("Extend by 30 minutes")
	console.WaitForText("The lock is extended.")
	wantEqual(t, "the window's end", p.publicView().MaintenanceWindow.EstimatedEndAt, new(end.Add(30*time.Minute)))
	wantEqual(t, "the countdowns once extended", console.Count(timer), 0)
}
