package status

import (
	"fmt"
	"strings"
	"time"
)

// A Runbook says what to do about the causes that are active now. A step is
// either a sentence or a shell command; see [IsCommand].
type Runbook struct {
	CurrentState             State    `json:"currentState"`
	VerificationSteps        []string `json:"verificationSteps"`
	RollbackAndRecoverySteps []string `json:"rollbackAndRecoverySteps"`
	EdgeCaseWarnings         []string `json:"edgeCaseWarnings"`
}

// IsCommand reports whether a step is a command. It runs as printed, given an
// ADMIN token in PORTAL_TOKEN.
func IsCommand(step string) bool { return strings.HasPrefix(step, "curl ") }

// Runbook returns the runbook, with commands for the portal at baseURL.
func (s *Situation) Runbook(baseURL string) Runbook {
	api := curl{root: strings.TrimRight(baseURL, "/") + "/api/v1"}
	return Runbook{
		CurrentState: s.Public.State,
		VerificationSteps: []string{
			fmt.Sprintf("Check that the public status says %s, with HTTP %d.", s.Public.State, s.Public.HTTPStatusCode),
			api.get("/status"),
			"Check the banner that applications show.",
			api.get("/status/ui-banner"),
		},
		RollbackAndRecoverySteps: s.recoverySteps(api),
		EdgeCaseWarnings:         s.warnings(),
	}
}

// recoverySteps runs from the highest cause to the lowest.
func (s *Situation) recoverySteps(api curl) []string {
	steps := []string{}
	for _, diagnostic := range s.Diagnostics {
		if diagnostic.State.IsAmiss() {
			steps = append(steps, fmt.Sprintf("The dependency %s is %s. %s", diagnostic.ID, diagnostic.State, diagnostic.Remediation))
		}
	}
	for _, window := range s.Public.MaintenanceWindows {
		if window.Active {
			steps = append(steps, "When the work is done, end the maintenance.",
				api.post("/status/maintenance/clear", "id", window.ID))
		}
	}
	for _, pause := range s.Public.PausedScopes {
		steps = append(steps, "When it is safe, resume "+pause.Label+".",
			api.post("/pause-control/resume", "scope", pause.Scope))
	}
	for _, degradation := range s.Degradations() {
		steps = append(steps, "When it has recovered, clear "+s.Public.Components[degradation.Component].Label+".",
			api.post("/status/degradation/clear", "componentId", degradation.Component))
	}
	for _, label := range s.alertedComponents() {
		steps = append(steps, "An alert is firing on "+label+". It clears when its sender resolves it; if that word was lost, dismiss it in the console.")
	}
	for _, open := range s.Public.Incidents {
		steps = append(steps, fmt.Sprintf("When it is over, resolve the incident “%s”.", open.Title),
			api.send("/incidents/"+open.ID+"/updates", `{"status":"resolved","message":"This incident has been resolved."}`))
	}
	if len(steps) == 0 {
		steps = append(steps, "Nothing is locked or degraded, so there is nothing to roll back.")
	}
	return steps
}

// alertedComponents returns labels, the worst first.
func (s *Situation) alertedComponents() (labels labelSet) {
	for _, found := range alertProblems(s.Catalog, s.Facts) {
		labels.add(s.Public.Components[found.component].Label)
	}
	return labels
}

func (s *Situation) warnings() []string {
	view := s.Public
	warnings := []string{}
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }

	if view.Stale {
		warn("The database is unreachable. Nothing can be changed, and no lock ends until it has been back for five minutes.")
	}
	for _, window := range view.MaintenanceWindows {
		switch {
		case !window.Blocking:
		case !window.Active:
			warn("Maintenance will refuse every write from %s.", window.ScheduledStartAt.Format(time.RFC3339))
		case window.EstimatedEndAt == nil:
			warn("The maintenance has no end time, and refuses every write until someone ends it.")
		default:
			warn("The maintenance ends by itself at %s, whether or not the work is done.", window.EstimatedEndAt.Format(time.RFC3339))
		}
	}
	for _, pause := range view.PausedScopes {
		if pause.ExpiresAt == nil {
			warn("The pause of %s has no end time, and lasts until someone resumes it.", pause.Label)
		} else {
			warn("The pause of %s ends by itself at %s.", pause.Label, pause.ExpiresAt.Format(time.RFC3339))
		}
	}
	if locks := len(view.PausedScopes); locks > 1 || (locks == 1 && view.State == Maintenance) {
		warn("Each lock is lifted on its own: lifting one leaves the others in force.")
	}
	if view.RetryAfterSeconds != nil {
		warn("An ADMIN's writes pass every lock, so check what is refused as someone else.")
	}
	if len(s.Degradations()) > 0 {
		warn("A declared degradation stays until it is cleared, also after its estimated recovery.")
	}
	if len(view.Incidents) > 0 && len(view.PausedScopes) > 0 {
		warn("Resolving an incident resumes nothing: each pause is lifted on its own.")
	}
	return warnings
}

// curl writes commands for the API below root.
type curl struct{ root string }

func (c curl) get(route string) string { return "curl -sS -i " + shellQuote(c.root+route) }

func (c curl) post(route, field, id string) string {
	return c.send(route, fmt.Sprintf(`{%q:%q}`, field, id))
}

func (c curl) send(route, body string) string {
	return `curl -sS --fail-with-body -H "Authorization: Bearer $PORTAL_TOKEN" -H 'Content-Type: application/json' -d ` +
		shellQuote(body) + " " + shellQuote(c.root+route)
}

func shellQuote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
