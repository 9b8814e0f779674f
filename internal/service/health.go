package service

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/wake"
)

const (
	// notedVerdicts is how many dependencies an entry in the history names.
	notedVerdicts = 10
	// maxOvertaken bounds what flapping adds to the history after an outage. Later ones are left out.
	maxOvertaken = 100
)

type verdict struct {
	dependency string
	state      status.DependencyState
}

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
	if s.reconciled != nil && !state.Differs(known) {
		return
	}
	if isUnstored && state.Differs(known) && len(s.overtaken) < maxOvertaken {
		s.overtaken = append(s.overtaken, verdict{dependency, known})
	}
	if s.verdicts == nil {
		s.verdicts = make(map[string]status.DependencyState)
	}
	s.verdicts[dependency] = state
	s.hurry.Store(true)
	s.hasUnshownVerdict.Store(true)
	wake.Nudge(s.syncSooner)
	wake.Nudge(s.tickSooner)
}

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

// catchUp commits what every change begins with, and the probes' verdicts. The
// history also gets an outage that was over before it could be stored.
func (s *Service) catchUp(ctx context.Context) error {
	s.mu.Lock()
	overtaken, latest := s.overtaken, maps.Clone(s.verdicts)
	s.mu.Unlock()
	var batches []map[string]status.DependencyState
	for _, earlier := range overtaken {
		batches = append(batches, map[string]status.DependencyState{earlier.dependency: earlier.state})
	}
	if len(latest) > 0 {
		batches = append(batches, latest)
	}

	diagnostics := s.options.Diagnostics()
	_, err := s.commit(ctx, func(txn *transaction) error {
		for _, states := range batches {
			note := s.options.Redactor(nil).Redact(describeVerdicts(states, txn.ledger.facts.Health, diagnostics))
			if err := txn.applyOwn(status.ObserveHealth{States: states, Note: note}); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		s.forgetVerdicts(latest, len(overtaken))
	}
	return err
}

// describeVerdicts names those that differ from what is stored, with their errors.
func describeVerdicts(states, stored map[string]status.DependencyState, diagnostics []status.Diagnostic) string {
	var lines []string
	for _, diagnostic := range diagnostics {
		if state, ok := states[diagnostic.ID]; ok && state.Differs(stored[diagnostic.ID]) {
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
	return strings.Join(lines, "\n")
}

// forgetVerdicts drops those that were stored, and keeps any that have come since.
func (s *Service) forgetVerdicts(stored map[string]status.DependencyState, overtaken int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.overtaken = s.overtaken[overtaken:]
	// The latest verdict must still follow any that it has overtaken meanwhile.
	if len(s.overtaken) == 0 {
		maps.DeleteFunc(s.verdicts, func(id string, state status.DependencyState) bool { return stored[id] == state })
	}

	s.withdrawVerdictsLocked()
}

// dropOthersVerdicts forgets those that another replica is to store, such as what this one found in an outage.
func (s *Service) dropOthersVerdicts() {
	s.mu.Lock()
	defer s.mu.Unlock()
	held := len(s.verdicts)
	maps.DeleteFunc(s.verdicts, func(id string, _ status.DependencyState) bool { return !s.options.Probes(id) })
	s.overtaken = slices.DeleteFunc(s.overtaken, func(v verdict) bool { return !s.options.Probes(v.dependency) })
	if len(s.verdicts) < held {
		s.withdrawVerdictsLocked()
	}
}

// withdrawVerdictsLocked takes a verdict off the page that was shown and will not be stored.
func (s *Service) withdrawVerdictsLocked() {
	if shown := s.situation.Load(); shown != nil && !maps.Equal(shown.Facts.Health, s.ledger.facts.WithHealth(s.verdicts).Health) {
		s.publishLocked()
	}
}
