package notify

import (
	"slices"
	"time"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/recurrence"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/service"
)

// An audience is the set of those who hear of a notice.
type audience int

const (
	webhooks audience = 1 << iota
	chats
	subscribers

	operators = webhooks | chats
	everyone  = operators | subscribers
)

func (a audience) has(part audience) bool { return a&part != 0 }

// briefLock is how long a lock around a command lasts before subscribers hear of it.
const briefLock = 5 * time.Minute

// audienceOf spares subscribers the maintenance that would flood them.
func audienceOf(news service.News, post incident.Post) audience {
	timeline, isSpared := post.Incident, false
	switch post.Update.Status {
	case incident.Scheduled:
		// The notice of the occurrence that has just ended names this one.
		isSpared = siblingThatIs(incident.Completed, news, timeline) != nil
	case incident.InProgress, incident.Completed:
		isSpared = isRoutine(news.Before, timeline) ||
			(isAroundCommand(timeline) && post.Update.At.Sub(timeline.ScheduledFor) < briefLock)
	default:
	}
	if isSpared {
		return operators
	}
	return everyone
}

// siblingThatIs returns another occurrence of the same series to which the news gives a status, or nil.
func siblingThatIs(wanted incident.Status, news service.News, timeline *incident.Incident) *incident.Incident {
	series, ok := news.Before.SeriesOf(timeline.ID)
	for _, post := range news.Posts {
		if other, _ := news.Before.SeriesOf(post.Incident.ID); ok && other.ID == series.ID && post.Update.Status == wanted {
			return post.Incident
		}
	}
	return nil
}

// isRoutine reports an occurrence that goes as planned, of a series that runs more than once a week.
func isRoutine(facts status.Facts, timeline *incident.Incident) bool {
	const daysInWeek = 7
	series, _ := facts.SeriesOf(timeline.ID)
	rule := series.Rule
	isFrequent := (rule.Frequency == recurrence.Daily && rule.Interval < daysInWeek) ||
		(rule.Frequency == recurrence.Weekly && rule.Interval < len(rule.Weekdays))
	return isFrequent && !series.ChangedAt.After(timeline.ScheduledFor) &&
		!slices.ContainsFunc(timeline.Updates, func(u incident.Update) bool { return isEdit(timeline, u) })
}

// isEdit reports that another update has the same status, as when a window is moved or reworded.
func isEdit(timeline *incident.Incident, update incident.Update) bool {
	return slices.ContainsFunc(timeline.Updates, func(u incident.Update) bool { return u.ID != update.ID && u.Status == update.Status })
}

// isAroundCommand reports a window such as `portal maintenance run` takes: separate, and never announced.
func isAroundCommand(timeline *incident.Incident) bool {
	return status.IsSeparate(timeline.ID) &&
		!slices.ContainsFunc(timeline.Updates, func(u incident.Update) bool { return u.Status == incident.Scheduled })
}

// reachOf returns the components whose subscribers hear of a post; none means all. It has
// those that are no longer affected too, whose subscribers would otherwise wait for an end.
func reachOf(news service.News, timeline *incident.Incident) []string {
	lists := [][]string{timeline.Components}
	for _, update := range timeline.Updates {
		if update.Components != nil {
			lists = append(lists, update.Components)
		}
	}
	if slices.ContainsFunc(lists, func(ids []string) bool { return len(ids) == 0 }) {
		return nil
	}
	lists = append(lists, formerComponents(news, timeline.ID))
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// formerComponents returns what a window affected, if the news changes its scopes. Its timeline keeps no record of that.
func formerComponents(news service.News, windowID string) (ids []string) {
	shownBy := func(facts status.Facts) (status.WindowView, bool) {
		at := slices.IndexFunc(facts.Windows, func(w status.Window) bool { return w.ID == windowID })
		if at < 0 {
			return status.WindowView{}, false
		}
		return status.WindowView{AffectedScopes: facts.Windows[at].AffectedScopes}, true
	}
	before, was := shownBy(news.Before)
	after, is := shownBy(news.After)
	if !was || !is || slices.Equal(before.AffectedScopes, after.AffectedScopes) {
		return nil
	}
	for _, component := range news.Catalog.Components {
		if before.Affects(component) {
			ids = append(ids, component.ID)
		}
	}
	return ids
}
