package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	signalChannel = "statusportal"
	// listenerPing is how soon a listening connection that died in silence is noticed.
	listenerPing = 5 * time.Second
)

// ErrPooled means that the connection goes through a pooler, which cannot be relied on to pass signals on.
var ErrPooled = errors.New("the connection goes through a pooler")

// A Signal tells the replicas what to read again. It can be lost, so they also poll.
type Signal string

// The signals.
const (
	StatusChanged   Signal = "status"
	ReplicasChanged Signal = "replicas"
	BeatsChanged    Signal = "beats"
)

// Signal is sent to every replica, this one included, if the transaction commits.
func (tx *Tx) Signal(signal Signal) error {
	if tx.db.Name() != "postgres" {
		return nil
	}
	return tx.db.Exec(`SELECT pg_notify(?, ?)`, signalChannel, string(signal)).Error
}

// Listen calls hear with each signal, on a connection of its own, until that
// fails or ctx ends. It begins with one of each, for those that were missed.
// Unless isDirect vouches for the URL, a pooler ends it with [ErrPooled].
func Listen(ctx context.Context, url string, isDirect bool, hear func(Signal)) error {
	config, err := parsePostgresURL(url)
	if err != nil {
		return err
	}
	config.RuntimeParams["application_name"] = "portal listener"
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()

	if err := subscribe(ctx, conn, isDirect); err != nil {
		return err
	}
	for _, missed := range []Signal{StatusChanged, ReplicasChanged, BeatsChanged} {
		hear(missed)
	}
	for {
		if err := awaitSignal(ctx, conn, hear); err != nil {
			return err
		}
	}
}

func subscribe(ctx context.Context, conn *pgx.Conn, isDirect bool) error {
	ctx, cancel := context.WithTimeout(ctx, transactionTimeout)
	defer cancel()
	// A pooler greets its clients with a process id of its own making.
	var backend uint32
	if err := conn.QueryRow(ctx, `SELECT pg_backend_pid()`).Scan(&backend); err != nil {
		return err
	}
	if backend != conn.PgConn().PID() && !isDirect {
		return ErrPooled
	}
	_, err := conn.Exec(ctx, "LISTEN "+signalChannel)
	return err
}

func awaitSignal(ctx context.Context, conn *pgx.Conn, hear func(Signal)) error {
	quiet, cancel := context.WithTimeout(ctx, listenerPing)
	defer cancel()
	notification, err := conn.WaitForNotification(quiet)
	if err == nil {
		hear(Signal(notification.Payload))
	}
	if err == nil || quiet.Err() == nil {
		return err
	}
	patience, cancel := context.WithTimeout(ctx, listenerPing)
	defer cancel()
	return conn.Ping(patience)
}
