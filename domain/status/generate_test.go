package status_test

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/statusportal/portal/domain/status"
)

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// scopeChoices includes one scope that does not exist.
func scopeChoices(catalog *status.Catalog) []string {
	ids := []string{"all", "unknown"}
	for _, scope := range catalog.Scopes {
		ids = append(ids, scope.ID)
	}
	return ids
}

// randomCatalog may have no scopes, no components, and scopes with any number of components.
func randomCatalog(random *rand.Rand) *status.Catalog {
	catalog := &status.Catalog{}
	followed := []string{""}
	for i := range random.IntN(4) {
		id := fmt.Sprint("scope", i)
		catalog.Scopes = append(catalog.Scopes, status.Scope{ID: id, Label: id, Impact: oneOf(random, status.HighImpact, status.LowImpact)})
		followed = append(followed, id)
	}
	for _, id := range []string{"web", "mail", "search", "background_workers"} {
		if random.IntN(3) > 0 {
			catalog.Components = append(catalog.Components, status.Component{ID: id, Label: id, Scope: oneOf(random, followed...)})
		}
	}
	return catalog
}

// randomStep mostly keeps to whole minutes, so that the clock often lands exactly on a start or an end.
func randomStep(random *rand.Rand, now time.Time) time.Time {
	return oneOf(random, now, now, now, now.Add(300*time.Millisecond), now.Truncate(time.Minute).Add(time.Minute),
		now.Truncate(time.Minute).Add(time.Duration(1+random.IntN(6))*time.Minute))
}

func randomChange(random *rand.Rand, m *model) status.Change {
	near := func() time.Time {
		return m.now.Truncate(time.Minute).Add(time.Duration(random.IntN(12)-1) * time.Minute)
	}
	components, windows := []string{"unknown"}, []string{"unknown"}
	for _, component := range m.catalog.Components {
		components = append(components, component.ID)
	}
	for _, w := range m.windows {
		windows = append(windows, w.id)
	}
	var omitted time.Time
	scope, component := oneOf(random, scopeChoices(m.catalog)...), oneOf(random, components...)
	windowID, end := oneOf(random, windows...), oneOf(random, omitted, near(), near(), near())
	reason := text(oneOf(random, "Upgrading", "Investigating"))

	paused := status.PauseScope{Scope: scope, Reason: reason, ExpiresAt: end}
	maintained := status.SetMaintenance{
		ID: oneOf(random, "", "", windowID), Reason: reason, StartsAt: oneOf(random, omitted, near()), EndsAt: end,
		AffectedScopes: oneOf(random, nil, []string{}, []string{scope}), Blocking: oneOf(random, nil, nil, new(true), new(false)),
	}
	return oneOf[status.Change](random,
		paused, paused, maintained, maintained, maintained,
		status.ResumeScope{Scope: scope},
		status.ClearMaintenance{ID: oneOf(random, "", windowID)},
		status.DeclareDegradation{
			Component: component, Reason: reason, EstimatedRecoveryAt: end,
			Impact: oneOf(random, "", "", status.NoImpact, status.PartialOutage, status.MajorOutage),
		},
		status.ClearDegradation{Component: component},
		oneOf(random, status.Extend{Scope: scope, Until: end}, status.Extend{WindowID: windowID, Until: end}),
		oneOf[status.Change](random, status.Advance{}, status.Reconcile{}),
	)
}
