package main

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/statusportal/portal/domain/status"
)

// lockLines has a line for each pause and running blocking window, but for the one with this scope or id.
func lockLines(view *status.PublicView, exceptScope, exceptID string) (lines []string) {
	for _, window := range view.MaintenanceWindows {
		if window.Locks() && window.ID != exceptID {
			lines = append(lines, "  "+describeWindow(window))
		}
	}
	for _, pause := range view.PausedScopes {
		if pause.Scope != exceptScope {
			lines = append(lines, "  "+describePause(pause))
		}
	}
	return lines
}

// afterSetting reports a lock as the public sees it, and what else stands in the way.
func afterSetting(lock string, asked time.Time, end *time.Time, others []string) []string {
	lines := []string{lock}
	if !asked.IsZero() && (end == nil || end.After(asked)) {
		lines = append(lines, "That is longer than you asked, because someone else needs it for longer.")
	}
	return append(lines, titled("Also in force:", others)...)
}

// afterLifting reports a lock that is gone, and those that are not.
func afterLifting(headline string, view *status.PublicView) []string {
	return append([]string{fmt.Sprintf("%s The state is %s.", headline, view.State)}, titled("Still in force:", lockLines(view, "", ""))...)
}

func titled(title string, lines []string) []string {
	if len(lines) == 0 {
		return nil
	}
	return append([]string{title}, lines...)
}

func describePause(pause status.PauseView) string {
	return oneLine(fmt.Sprintf("%s is paused %s: %s", pause.Scope, until(pause.ExpiresAt, "resumed"), pause.PublicReason))
}

func describeWindow(window status.WindowView) string {
	effect := "blocks nothing, and runs"
	if window.Blocking {
		effect = "locks writes"
	}
	if !window.Active {
		effect += " from " + timeOrNever(window.ScheduledStartAt)
	}
	return oneLine(fmt.Sprintf("Maintenance %s %s %s: %s", window.ID, effect, until(window.EstimatedEndAt, "cleared"), window.PublicMessage))
}

func describeImpact(impact status.Impact) string {
	words := strings.ReplaceAll(string(impact), "_", " ")
	if impact.IsOutage() {
		return "a " + words
	}
	return words
}

func until(end *time.Time, lifted string) string {
	if end == nil {
		return "until " + lifted
	}
	return "until " + timeOrNever(*end)
}

// oneLine also keeps the portal's text from driving the terminal.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}
