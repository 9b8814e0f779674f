package service

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/statusportal/portal/domain/status"
)

// notedVerdicts is how many dependencies an entry in the history names.
const notedVerdicts = 10

// ObserveHealth takes a probe's verdict, and does not wait for the database.
// Verdicts that come together are stored as one change.
func (s *Service) ObserveHealth(dependency string, state status.DependencyState) {
	s.mu.Lock()
	defer s.mu.Unlock()
	known, isUnstored := s.verdicts[dependency]
	if !isUnstored {
		known = s.ledger.facts.Health[dependency]
	}
	// Before the first contact, what is stored may differ from what was saved.
	if s.reconciled != nil && !differ(state, known) {
		return
	}
	if s.verdicts == nil {
		s.verdicts = make(map[string]status.DependencyState)
	}
	s.verdicts[dependency] = state
	s.hurry.Store(true)
	s.hasUnshownVerdict.Store(true)
	nudge(s.syncSooner)
	nudge(s.tickSooner)
}

// differ reports whether the facts tell two states apart, as they keep only what is amiss.
func differ(a, b status.DependencyState) bool { return a != b && (a.IsAmiss() || b.IsAmiss()) }

// Diagnostics describes the portal's own database, and then each dependency that is probed.
func (s *Service) Diagnostics() []status.Diagnostic {
	s.mu.Lock()
	own := s.contact.diagnostic(s.options.StoreTarget)
	s.mu.Unlock()
	return slices.Concat([]status.Diagnostic{own}, s.options.Diagnostics())
}

// Diagnose returns a situation with the diagnostics of this moment. They are
// kept out of what is published, as they change with every probe.
func (s *Service) Diagnose(situation *status.Situation) *status.Situation {
	diagnosed := *situation
	diagnosed.Diagnostics = s.Diagnostics()
	return &diagnosed
}

// OperatorView returns the operator view of a situation.
func (s *Service) OperatorView(situation *status.Situation) *status.OperatorView {
	return s.Diagnose(situation).Operator(s.options.BaseURL)
}

func (s *Service) unstoredVerdicts() status.ObserveHealth {
	s.mu.Lock()
	states, stored := maps.Clone(s.verdicts), s.ledger.facts.Health
	s.mu.Unlock()
	if len(states) == 0 {
		return status.ObserveHealth{}
	}

	var lines []string
	for _, diagnostic := range s.options.Diagnostics() {
		if state, ok := states[diagnostic.ID]; ok && differ(state, stored[diagnostic.ID]) {
			line := fmt.Sprintf("%s is %s", diagnostic.ID, state)
			if state.IsAmiss() && diagnostic.Error != nil {
				line += " (" + *diagnostic.Error + ")"
			}
			lines = append(lines, line)
		}
	}
	if more := len(lines) - notedVerdicts; more > 0 {
		lines = append(lines[:notedVerdicts], fmt.Sprintf("and %d more", more))
	}
	return status.ObserveHealth{States: states, Note: s.options.Redactor(nil).Redact(strings.Join(lines, "\n"))}
}

// forgetVerdicts drops those that were stored, and keeps any that have come since.
func (s *Service) forgetVerdicts(stored map[string]status.DependencyState) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.verdicts, func(id string, state status.DependencyState) bool { return stored[id] == state })

	// A verdict that was shown and then taken back stores nothing, and must still leave the page.
	if shown := s.situation.Load(); !maps.Equal(shown.Facts.Health, s.ledger.facts.WithHealth(s.verdicts).Health) {
		s.publishLocked()
	}
}
