package fleet

import (
	"context"
	"errors"
	"maps"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/status"
)

const (
	// alertPrefix and a source's name make the key of its alert.
	alertPrefix = "escalation:"
	// alertRecheck is how soon alerts that someone else changed are put right. It is
	// slow so that replicas whose configurations differ do not make the page flicker.
	alertRecheck = 10 * time.Second
)

// Alerts is the part of the status service through which a source degrades a component.
type Alerts interface {
	// Situation returns nil while there is no status.
	Situation() *status.Situation
	// SetOwnAlert raises or resolves the alert with a key.
	SetOwnAlert(ctx context.Context, key, component string, firing bool) error
}

// A degrader keeps the portal's own alerts in step with who is blocked.
type degrader struct {
	alerts Alerts
	// shown has, by source, the components that were degraded at shownAt.
	shown   map[string]string
	shownAt time.Time
}

// degraded returns, by source, the components that should show as degraded.
func (f *Fleet) degraded() map[string]string {
	components := map[string]string{}
	for _, s := range f.sources() {
		p := s.profile.Load()
		if p.Degrade.Component != "" && p.mode() == escalation.ModeEnforce && s.view().blocked >= p.Degrade.Blocked {
			components[s.name] = p.Degrade.Component
		}
	}
	return components
}

// show finds what to resolve among the stored alerts, so that none outlives its setting or its source.
func (d *degrader) show(ctx context.Context, wanted map[string]string) (err error) {
	situation := d.alerts.Situation()
	if situation == nil || maps.Equal(wanted, d.shown) && time.Since(d.shownAt) < alertRecheck {
		return nil
	}
	for _, alert := range situation.Facts.Alerts {
		if _, source, isOurs := strings.Cut(alert.ID, alertPrefix); isOurs && wanted[source] == "" {
			err = errors.Join(err, d.alerts.SetOwnAlert(ctx, alertPrefix+source, alert.Component, false))
		}
	}
	for source, component := range wanted {
		err = errors.Join(err, d.alerts.SetOwnAlert(ctx, alertPrefix+source, component, true))
	}
	if err == nil {
		d.shown, d.shownAt = wanted, time.Now()
	}
	return err
}
