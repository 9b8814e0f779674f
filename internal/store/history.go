package store

import (
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
)

type historyRow struct {
	ID                 int64
	ChangedAt          time.Time
	FromState, ToState status.State
	Trigger            status.Trigger
	Actor              actorColumns `gorm:"embedded;embeddedPrefix:actor_"`
	Headline           string
	Reason, Note       redact.Text
}

func (historyRow) TableName() string { return "state_history" }

func (r historyRow) entry() status.Entry {
	return status.Entry{
		ID: r.ID, At: r.ChangedAt.UTC(), From: r.FromState, To: r.ToState, Trigger: r.Trigger,
		Actor: access.Actor(r.Actor), Headline: r.Headline, Reason: r.Reason, Note: r.Note,
	}
}

// AppendHistory adds an entry to the history, and returns it with its id.
func (tx *Tx) AppendHistory(entry status.Entry) (status.Entry, error) {
	row := historyRow{
		ChangedAt: entry.At, FromState: entry.From, ToState: entry.To, Trigger: entry.Trigger,
		Actor: actorColumns(entry.Actor), Headline: entry.Headline, Reason: entry.Reason, Note: entry.Note,
	}
	err := tx.db.Create(&row).Error
	return row.entry(), err
}

// History returns a page of the history.
func (tx *Tx) History(page Page) ([]status.Entry, error) {
	return find(tx.db.Scopes(page.scope), historyRow.entry)
}

// HistoryAfter returns the newest entries that follow the one with an id, newest first.
func (tx *Tx) HistoryAfter(id int64, size int) ([]status.Entry, error) {
	return find(tx.db.Where("id > ?", id).Scopes(Page{Size: size}.scope), historyRow.entry)
}
