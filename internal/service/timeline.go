package service

import (
	"slices"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
)

// followWindows brings the timelines of maintenance along with an outcome. It
// goes by what the public saw, so it needs to know no change, and sees no operator's note.
func (txn *transaction) followWindows(before status.Facts, outcome status.Outcome) error {
	shown := before.WindowsAt(before.ChangedAt)
	for _, window := range shown {
		if byID(txn.ledger.recent, window.ID) == nil {
			// It was stored before windows had timelines, and is no news.
			at := slices.MinFunc([]time.Time{window.ScheduledStartAt, before.ChangedAt}, time.Time.Compare)
			if _, err := txn.followWindow(window, nil, at); err != nil {
				return err
			}
		}
	}
	for i, view := range outcome.Views {
		if err := txn.followView(shown, view.MaintenanceWindows, outcome.Entries[i].At); err != nil {
			return err
		}
		shown = view.MaintenanceWindows
	}
	// Not every edit of a window gets an entry.
	return txn.followView(shown, outcome.Facts.WindowsAt(txn.now), txn.now)
}

func (txn *transaction) followView(before, after []status.WindowView, at time.Time) error {
	for _, timeline := range txn.ledger.recent {
		if timeline.Kind == incident.Maintenance && timeline.Status.IsOpen() && windowByID(after, timeline.ID) == nil {
			post := timeline.Finish(at, txn.now)
			if err := txn.putIncident(store.IncidentChange{Before: timeline, After: post.Incident}); err != nil {
				return err
			}
			txn.news.Posts = append(txn.news.Posts, post)
		}
	}
	for _, window := range after {
		posts, err := txn.followWindow(window, windowByID(before, window.ID), at)
		if err != nil {
			return err
		}
		txn.news.Posts = append(txn.news.Posts, posts...)
	}
	return nil
}

// followWindow stores and returns the update, if any, that a window is due. It was last shown as before, which may be nil.
func (txn *transaction) followWindow(window status.WindowView, before *status.WindowView, at time.Time) ([]incident.Post, error) {
	timeline, err := findIncident(txn.Tx, txn.ledger.recent, window.ID)
	if err != nil {
		return nil, err
	}
	var (
		post  incident.Post
		isDue bool
	)
	switch {
	case timeline == nil:
		post, isDue = incident.Announce(planOf(txn.setup.Catalog, window, nil), at, txn.now), true
	case timeline.Kind == incident.Maintenance: // An imported incident can have any id.
		post, isDue = timeline.Follow(planOf(txn.setup.Catalog, window, before), at, txn.now)
	}
	if !isDue {
		return nil, nil
	}
	return []incident.Post{post}, txn.putIncident(store.IncidentChange{Before: timeline, After: post.Incident})
}

func planOf(catalog *status.Catalog, window status.WindowView, before *status.WindowView) incident.Plan {
	plan := incident.Plan{ID: window.ID, Active: window.Active, From: window.ScheduledStartAt}
	if window.EstimatedEndAt != nil {
		plan.Until = *window.EstimatedEndAt
	}
	if before == nil || before.PublicMessage != window.PublicMessage {
		redactor := redact.New(redact.Known{})
		firstLine, _, _ := strings.Cut(strings.TrimSpace(window.PublicMessage), "\n")
		plan.Title = redactor.Redact(strings.TrimSpace(firstLine)).Shorten(incident.MaxTitleLength)
		plan.Reason = redactor.Redact(window.PublicMessage).Markdown()
	}
	if before == nil || !slices.Equal(before.AffectedScopes, window.AffectedScopes) {
		plan.Components = []string{}
		for _, component := range catalog.Components {
			if window.Affects(component) {
				plan.Components = append(plan.Components, component.ID)
			}
		}
	}
	return plan
}

func windowByID(windows []status.WindowView, id string) *status.WindowView {
	if i := slices.IndexFunc(windows, func(w status.WindowView) bool { return w.ID == id }); i >= 0 {
		return &windows[i]
	}
	return nil
}
