// Package fleet judges the signature events of many applications, and keeps the verdicts that they share.
//
// Each source has an engine in memory, which is all that a request touches. In the
// background, each replica takes what others have stored into its engines, and stores
// what its engines know and the database does not. It does both in one transaction,
// so no write can be ignorant of a release.
package fleet

import (
	"cmp"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/wake"
)

// Options are what a [Fleet] works with. All are required.
type Options struct {
	Store      *store.Store
	Alerts     Alerts
	Registerer prometheus.Registerer
	Logger     *slog.Logger
}

// A Fleet runs one escalation engine for each source. It is safe for concurrent use.
type Fleet struct {
	options Options
	setup   atomic.Pointer[setup]
	// isPrepared is false until the database has its tables.
	isPrepared atomic.Bool
	// syncSooner asks for a sync, and stirred tells the clock of a transition.
	syncSooner, stirred chan struct{}

	// turn lets one exchange with the database run at a time, and guards each source's mirror.
	turn sync.Mutex
}

// A setup is what a configuration decides. It is never modified.
type setup struct {
	// sources are in the order of their names.
	sources  []*source
	redactor *redact.Redactor
}

// New returns a fleet that judges events at once, and does not touch the
// database: see [Fleet.Prepare] and [Fleet.Run].
func New(options Options, cfg config.Escalation, known redact.Known) (*Fleet, error) {
	f := &Fleet{options: options, syncSooner: make(chan struct{}, 1), stirred: make(chan struct{}, 1)}
	f.setup.Store(&setup{})
	if err := options.Registerer.Register(newLevelGauge(f)); err != nil {
		return nil, err
	}
	return f, f.Configure(cfg, known)
}

// Configure changes the policies, and adds and removes sources. Those that stay
// keep their levels. Calls must not overlap.
func (f *Fleet) Configure(cfg config.Escalation, known redact.Known) error {
	next := &setup{redactor: redact.New(known)}
	for _, given := range cfg.Sources() {
		s, err := f.configureSource(given, known)
		if err != nil {
			return fmt.Errorf("source %s: %w", given.Name, err)
		}
		next.sources = append(next.sources, s)
	}
	f.setup.Store(next)
	wake.Nudge(f.syncSooner)
	return nil
}

func (f *Fleet) configureSource(given config.Source, known redact.Known) (*source, error) {
	next, err := newProfile(given, known, f.options)
	if err != nil {
		return nil, err
	}
	if s, exists := f.setup.Load().source(given.Name); exists {
		return s, s.reconfigure(next)
	}
	return newSource(next, f.options.Logger, f.syncSooner, f.stirred)
}

func (f *Fleet) sources() []*source { return f.setup.Load().sources }

func (s *setup) source(name string) (*source, bool) {
	i, found := slices.BinarySearchFunc(s.sources, name, func(s *source, name string) int { return cmp.Compare(s.name, name) })
	if !found {
		return nil, false
	}
	return s.sources[i], true
}

// find returns the source that a caller names, or an error with the given code.
func (f *Fleet) find(name string, code fault.Code) (*source, error) {
	const longestName = 64
	current := f.setup.Load()
	if s, exists := current.source(config.SourceName(name)); exists {
		return s, nil
	}
	names := make([]string, len(current.sources))
	for i, s := range current.sources {
		names[i] = s.name
	}
	return nil, &fault.Error{Code: code, Field: "source", Message: fmt.Sprintf(
		"%q is not under escalation in portal.yaml; the sources are %s",
		current.redactor.Redact(name).Shorten(longestName), strings.Join(names, ", "))}
}

// findOrAll is find for a caller who means every source by naming none.
func (f *Fleet) findOrAll(name string) ([]*source, error) {
	if strings.TrimSpace(name) == "" {
		return f.sources(), nil
	}
	s, err := f.find(name, fault.Invalid)
	return []*source{s}, err
}
