package mailer

import (
	"context"
	"errors"
	"net/textproto"

	"github.com/statusportal/portal/internal/notify/retry"
)

// A Line sends one mail after another, and connects whenever it has to. It is for one goroutine.
type Line struct {
	server *Server
	conn   *conn
}

// NewLine returns a Line that is not connected yet.
func (s *Server) NewLine() *Line { return &Line{server: s} }

// Send sends a letter. A refusal concerns this letter alone, while trouble
// would stop any other too. Both are nil if the server took it.
func (l *Line) Send(ctx context.Context, letter Letter) (refusal, trouble *retry.Failure) {
	if trouble := l.begin(ctx); trouble != nil {
		return nil, trouble
	}
	err := l.transmit(letter)
	if err == nil {
		return nil, nil
	}
	reply, isReply := errors.AsType[*textproto.Error](err)
	if !isReply || l.conn.client.Reset() != nil {
		l.hangUp()
	}
	refusal = explain(err)
	if ctx.Err() != nil {
		return nil, refusal
	}
	refusal.IsFinal = isReply && reply.Code >= 500
	return refusal, nil
}

// begin names the sender. Servers end a connection after so many mails, so one that was used gets a second chance.
func (l *Line) begin(ctx context.Context) (trouble *retry.Failure) {
	isFresh := l.conn == nil
	if isFresh {
		if l.conn, trouble = l.server.connect(ctx); trouble != nil {
			return trouble
		}
	}
	l.conn.allow(timeout)
	err := l.conn.client.Mail(envelope(l.server.From.Address))
	if err == nil {
		return nil
	}
	l.hangUp()
	if isFresh {
		return explain(err)
	}
	return l.begin(ctx)
}

func (l *Line) transmit(letter Letter) error {
	if err := l.conn.client.Rcpt(envelope(letter.To)); err != nil {
		return err
	}
	data, err := l.conn.client.Data()
	if err != nil {
		return err
	}
	if _, err := l.server.compose(letter).WriteTo(data); err != nil {
		return err
	}
	return data.Close()
}

func (l *Line) hangUp() {
	l.conn.drop()
	l.conn = nil
}

// Close says goodbye to the server, if the Line is connected.
func (l *Line) Close() {
	if l.conn != nil {
		l.conn.quit()
		l.conn = nil
	}
}
