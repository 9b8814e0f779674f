package client

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/statusportal/portal/domain/status"
)

// CheckScopes fails with [ErrUnknownScope] unless the portal now has these
// scopes, and those of [WithScopePaths]. Under a fallback it cannot tell, and succeeds.
func (w *Watcher) CheckScopes(scopes ...string) error {
	current := w.current.Load()
	var problems []error
	for _, scope := range slices.Concat(slices.Sorted(maps.Keys(w.settings.routes.Scopes)), scopes) {
		problems = append(problems, current.checkScope(scope))
	}
	return errors.Join(problems...)
}

func (s *snapshot) checkScope(scope string) error {
	if _, err := s.gate.Allows(status.Request{Scope: s.explicit(scope)}); err != nil {
		return unknownScope(scope, err)
	}
	return nil
}

// explicit returns the scope to judge by. A fallback treats all scopes alike, and has no list of them.
func (s *snapshot) explicit(scope string) string {
	if s.isFallback {
		return ""
	}
	return scope
}

func unknownScope(scope string, cause error) error {
	return fmt.Errorf("%w %q: %w", ErrUnknownScope, scope, cause)
}
