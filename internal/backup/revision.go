package backup

import (
	"slices"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store"
)

// raiseRevision must get above revisions that only clients remember. It takes the
// time in milliseconds, since no portal stores a thousand changes a second for
// long. That is still exact in JavaScript. shown is for a clock that is behind.
func raiseRevision(db *store.Refill, shown int64, now time.Time) error {
	restored, err := db.Revision()
	if err != nil {
		return err
	}
	return db.SetRevision(max(now.UnixMilli(), restored+1, shown+1))
}

// shownRevision returns the highest that the target is known to have served.
func shownRevision(db *store.Dump, into Target) (stored int64, err error) {
	if db.Schema > 0 {
		stored, err = db.Revision()
	}
	return max(stored, service.SavedRevision(into.Vault, into.SaveDir)), err
}

// SkipOldNews wraps [service.Options.Announce]. A portal that was restored
// records the starts and ends that have passed since the backup, which the one
// before it has most likely announced. This leaves them out of the notices.
func SkipOldNews(announce func(*store.Tx, service.News) error) func(*store.Tx, service.News) error {
	return func(tx *store.Tx, news service.News) error {
		// Read as a time, a revision is in 1970, or else just after the last restore.
		restoredAt := time.UnixMilli(news.Before.Revision)
		isOld := func(entry status.Entry) bool { return entry.Actor == access.System() && entry.At.Before(restoredAt) }
		if restoredAt.After(news.At) || !slices.ContainsFunc(news.Entries, isOld) {
			return announce(tx, news)
		}
		entries, views := news.Entries, news.Views
		news.Entries, news.Views = nil, nil
		for i, entry := range entries {
			if !isOld(entry) {
				news.Entries, news.Views = append(news.Entries, entry), append(news.Views, views[i])
			}
		}
		news.Posts = slices.DeleteFunc(slices.Clone(news.Posts), func(post incident.Post) bool {
			return post.Incident.Kind == incident.Maintenance && post.Update.At.Before(restoredAt)
		})
		return announce(tx, news)
	}
}
