package notify

import (
	"slices"
	"strings"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/views"
)

// revise carries a timeline's corrections into its stored notices. Mailing all
// the subscribers can take hours, and a failed delivery can be retried for weeks.
func revise(tx *store.Tx, catalog *status.Catalog, timeline *incident.Incident) error {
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
		if data.ID != timeline.ID {
			continue
		}
		hadOtherWords, hadOtherHarm := n.reviseWords(&data, timeline), n.reviseHarm(&data, catalog, timeline)
		if !hadOtherWords && !hadOtherHarm {
			continue
		}
		row, err := n.row()
		if err != nil {
			return err
		}
		if err := tx.ReviseNotice(row); err != nil {
			return err
		}
	}
	return nil
}

// reviseWords gives a notice and its data the timeline's title and update, and reports whether the words were others.
func (n *notice) reviseWords(data *timelineData, timeline *incident.Incident) bool {
	was := *data
	n.Title, data.Title = titleOf(timeline), timeline.Title.String()
	at := slices.IndexFunc(timeline.Updates, func(update incident.Update) bool { return update.ID == data.Update.ID })
	// A reminder quotes no update.
	if at < 0 {
		return data.Title != was.Title
	}
	if data.Update = timeline.Updates[at]; data.Title == was.Title && data.Update.Message == was.Update.Message {
		return false
	}
	n.quote(data.Update)
	return true
}

// reviseHarm does the same for the impact and the components. The timeline's
// held all along unless an update states its own, which a correction ends.
func (n *notice) reviseHarm(data *timelineData, catalog *status.Catalog, timeline *incident.Incident) bool {
	told := incident.Incident{Kind: timeline.Kind, Status: data.Status, Impact: data.Impact, Components: data.Components}
	corrected := told
	if !slices.ContainsFunc(timeline.Updates, func(update incident.Update) bool { return update.Impact != "" }) {
		corrected.Impact = timeline.Impact
	}
	if !slices.ContainsFunc(timeline.Updates, func(update incident.Update) bool { return update.Components != nil }) {
		corrected.Components = timeline.Components
	}
	if !slices.Equal(corrected.Components, told.Components) {
		n.Components = corrected.Components
	} else if corrected.Impact == told.Impact {
		return false
	}
	data.Impact, data.Components = corrected.Impact, append([]string{}, corrected.Components...)

	others := slices.DeleteFunc(n.Details, func(d views.MailDetail) bool { return d.Label == impactLabel || d.Label == affectsLabel })
	n.Status, n.Details = strings.TrimSuffix(n.Status, views.MailLookOf(&told).Qualify("")), nil
	n.tellHarm(catalog, &corrected)
	n.Details = append(n.Details, others...)
	return true
}
