package handlers

import (
	"crypto/rand"
	"net/url"
	"slices"
	"time"

	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/views"
)

// keyedFields are blank but for the key by which a form that is sent twice is known.
func keyedFields(zone *time.Location) *formFields {
	form := blankFields(zone)
	form.Set(views.KeyField, rand.Text())
	form.Set(views.PauseForField, "")
	return form
}

// remember fills a control, and has the form carry what it opened with. Only what
// differs from that is asked for, so a form that was left open undoes no colleague's change.
func (f *formFields) remember(name string, values ...string) {
	f.Values[name], f.Values[views.WasPrefix+name] = values, values
}

// changed returns a control's value, or nothing if that is what it opened with.
func (f *formFields) changed(name string) string {
	if f.Get(name) == f.Get(views.WasPrefix+name) {
		return ""
	}
	return f.Get(name)
}

// changedTitle tells a title that was emptied, which is refused, from one that was left alone.
func (f *formFields) changedTitle() *string {
	if f.Get("title") == f.Get(views.WasPrefix+"title") {
		return nil
	}
	return new(f.Get("title"))
}

// changedComponents returns nil if the same are ticked as at first.
func (f *formFields) changedComponents() []string {
	if slices.Equal(f.sorted("components"), f.sorted(views.WasPrefix+"components")) {
		return nil
	}
	return append([]string{}, f.Values["components"]...)
}

func (f *formFields) sorted(name string) []string {
	return slices.Sorted(slices.Values(f.Values[name]))
}

// offerTime has a time ready in the control called exact, without picking it.
func (f *formFields) offerTime(exact string, at time.Time) {
	f.setTime(views.StartField, exact, at)
	f.Set(views.StartField, "")
}

// timeFromNow is [formFields.time] for a choice whose durations count from now.
func (f *formFields) timeFromNow(choice, exact string) *string {
	_, field := f.time(choice, exact, f.now)
	return field
}

func (f *formFields) notify() *bool { return new(!f.Has(views.QuietField)) }

func (f *formFields) incidentPause() *service.IncidentPause {
	if f.Get("pause.scope") == "" {
		return nil
	}
	return &service.IncidentPause{Scope: f.Get("pause.scope"), ExpiresAt: f.timeFromNow(views.PauseForField, "pause.expiresAt")}
}

// decisions returns what an incident's form says beside its texts. It is the same for a
// form that was just opened and for what a browser, in any time zone, sends of it.
func (f *formFields) decisions() url.Values {
	decided := url.Values{"components": f.sorted("components")}
	for _, name := range []string{"status", "impact", "pause.scope", views.QuietField, views.StartField, views.EndField, views.PauseForField} {
		decided.Set(name, f.Get(name))
		if f.Get(name) == views.AtExactTime {
			for _, exact := range []string{views.ZoneField, "startedAt", "resolvedAt", "at", "pause.expiresAt"} {
				decided.Set(exact, f.Get(exact))
			}
		}
	}
	return decided
}
