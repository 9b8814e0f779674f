package fleet

import (
	"context"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/store"
)

// A Report is what the console shows of a source.
type Report struct {
	config.Source

	// Mode is the one that applies.
	Mode escalation.Mode
	// LastHour has a tally for each minute, oldest first, of what this process was told.
	LastHour      []Tally
	Soft, Blocked int
	// Standings are the first of those that match, of which there are Matches.
	Standings []escalation.Standing
	Matches   int
	// Transitions are the newest that match.
	Transitions []escalation.Transition
}

// A Search narrows the lists of a [Report].
type Search struct {
	// Prefix is the start of a principal, in lower case.
	Prefix                       string
	MaxStandings, MaxTransitions int
}

// Reports describes every source. It returns them even with an error, which means that they lack their transitions.
func (f *Fleet) Reports(ctx context.Context, search Search) ([]Report, error) {
	var reports []Report
	for _, s := range f.sources() {
		reports = append(reports, s.report(search))
	}
	err := f.options.Store.View(ctx, func(tx *store.Tx) (err error) {
		for i := 0; i < len(reports) && err == nil; i++ {
			reports[i].Transitions, err = tx.Transitions(reports[i].Name, search.Prefix, search.MaxTransitions)
		}
		return err
	})
	return reports, err
}

func (s *source) report(search Search) Report {
	p, current := s.profile.Load(), s.view()
	r := Report{Source: p.Source, Mode: p.mode(), LastHour: s.chart.lastHour(time.Now()), Soft: current.soft(), Blocked: current.blocked}
	for _, standing := range current.standings {
		if !strings.HasPrefix(standing.Principal, search.Prefix) {
			continue
		}
		if r.Matches++; r.Matches <= search.MaxStandings {
			r.Standings = append(r.Standings, standing)
		}
	}
	return r
}
