package notify

import (
	"reflect"
	"strings"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store"
)

// Announce queues the notices and the reminders of a change, inside its
// transaction. Its cost does not grow with the number of subscribers.
func (n *Notifier) Announce(tx *store.Tx, news service.News) error {
	for _, timeline := range news.Revised {
		if err := revise(tx, news.Catalog, timeline); err != nil {
			return err
		}
	}
	p := n.plan.Load()
	if p.isEmpty() {
		return nil
	}
	var notices []*notice
	for _, entry := range news.Entries {
		if event, ok := operatorEvents[entry.Trigger]; ok {
			notices = append(notices, entryNotice(event, entry))
		}
	}
	for _, post := range news.Posts {
		notices = append(notices, postNotice(p.Site, news, post))
	}
	if len(p.channelsOf(webhooks)) > 0 {
		if changed := stateNotice(news); changed != nil {
			notices = append(notices, changed)
		}
	}
	for _, notice := range notices {
		if err := n.broadcast(tx, p, notice); err != nil {
			return err
		}
	}
	return n.planReminders(tx, p, news.Before, news.After, news.At)
}

// operatorEvents name the entries of the history that operators' channels hear
// of. Those of maintenance reach them as posts.
var operatorEvents = map[status.Trigger]string{
	status.PauseActivated:         "pause.activated",
	status.PauseResumed:           "pause.resumed",
	status.PauseExpired:           "pause.expired",
	status.DependencyHealthChange: "dependency.changed",
}

func entryNotice(event string, entry status.Entry) *notice {
	n := newNotice(event, operators, entry.At, entry.Headline)
	message := entry.Reason
	if entry.Trigger == status.DependencyHealthChange {
		message = entry.Note
	}
	n.say(message.Or(""))
	n.tell("State", string(entry.To))
	n.Data = map[string]any{"headline": entry.Headline, "message": n.Text, "previousState": entry.From, "currentState": entry.To}
	return n
}

// stateNotice returns the push of a change, or nil if the public sees none.
func stateNotice(news service.News) *notice {
	if news.Before.Revision == 0 {
		return nil // A new installation had no state to change from.
	}
	view := status.Resolve(news.Catalog, news.After, news.At)
	if len(news.Entries) == 0 {
		earlier := status.Resolve(news.Catalog, news.Before, news.At)
		earlier.Revision, earlier.UpdatedAt = view.Revision, view.UpdatedAt
		if reflect.DeepEqual(earlier, view) {
			return nil
		}
	}
	n := newNotice("status.state_changed", webhooks, news.At, "The state is "+strings.ToLower(string(view.State)))
	n.Data = view.Update(news.Before.Recorded).Payload
	return n
}
