package jobs

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/riverqueue/river/riverdriver"
)

// A wakingDriver has River listen to a [bell] instead of the database. River's
// own listener polls SQLite twenty times a second, and on PostgreSQL it needs
// a connection that no transaction pooler can give.
type wakingDriver struct {
	riverdriver.Driver[*sql.Tx]

	bell bell
}

func (wakingDriver) SupportsListener() bool     { return true }
func (wakingDriver) SupportsListenNotify() bool { return false }

func (d wakingDriver) GetListener(*riverdriver.GetListenenerParams) riverdriver.Listener {
	return d.bell
}

// A bell carries what River would otherwise hear from the database.
type bell chan *riverdriver.Notification

func newBell() bell { return make(bell, 256) }

// ring says that a queue has new work.
func (b bell) ring(queue string) {
	b.send(&riverdriver.Notification{Topic: "river_insert", Payload: fmt.Sprintf(`{"queue": %q}`, queue)})
}

// send never waits: what it drops is found by the next poll.
func (b bell) send(notification *riverdriver.Notification) {
	select {
	case b <- notification:
	default:
	}
}

func (b bell) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	select {
	case notification := <-b:
		return notification, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (bell) Connect(context.Context) error          { return nil }
func (bell) Close(context.Context) error            { return nil }
func (bell) Ping(context.Context) error             { return nil }
func (bell) Listen(context.Context, string) error   { return nil }
func (bell) Unlisten(context.Context, string) error { return nil }
func (bell) Schema() string                         { return "" }
func (bell) SetAfterConnectExec(string)             {}
