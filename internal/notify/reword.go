package notify

import (
	"slices"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/internal/store"
)

// reword puts a timeline's corrected words into its stored notices. Mailing
// all the subscribers can take hours, and a failed delivery can be retried for weeks.
func reword(tx *store.Tx, timeline *incident.Incident) error {
	ids, err := tx.NoticesMentioning(routeOf(timeline), string(timeline.Kind)+".")
	if err != nil {
		return err
	}
	for _, id := range ids {
		var data timelineData
		n, err := loadNoticeWith(tx, id, &data)
		if err != nil {
			return err
		}
		// Another timeline's message may link to this one.
		if data.ID != timeline.ID || !n.follow(timeline, &data) {
			continue
		}
		row, err := n.row()
		if err != nil {
			return err
		}
		if err := tx.RewordNotice(row); err != nil {
			return err
		}
	}
	return nil
}

// follow gives a notice and its data the words that the timeline has now, and reports whether they had others.
func (n *notice) follow(timeline *incident.Incident, data *timelineData) bool {
	// A reminder quotes no update.
	message := data.Update.Message
	at := slices.IndexFunc(timeline.Updates, func(update incident.Update) bool { return update.ID == data.Update.ID })
	if at >= 0 {
		message = timeline.Updates[at].Message
	}
	if data.Title == timeline.Title.String() && data.Update.Message == message {
		return false
	}
	n.Title, data.Title, data.Update.Message = titleOf(timeline), timeline.Title.String(), message
	if at >= 0 {
		n.quote(data.Update)
	}
	return true
}
