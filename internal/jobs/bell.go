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

// A bell carries the names of queues that have new work.
type bell chan string

func newBell() bell { return make(bell, 256) }

// ring never waits: what it drops is found by the next poll.
func (b bell) ring(queue string) {
	select {
	case b <- queue:
	default:
	}
}

func (b bell) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	select {
	case queue := <-b:
		return &riverdriver.Notification{Topic: "river_insert", Payload: fmt.Sprintf(`{"queue": %q}`, queue)}, nil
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
