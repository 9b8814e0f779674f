package notify

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/internal/jobs"
	"github.com/statusportal/portal/internal/notify/mailer"
	"github.com/statusportal/portal/internal/notify/retry"
	"github.com/statusportal/portal/internal/store"
)

const (
	// batchSize is how many mails go between two records, and so how many a kill can repeat.
	batchSize = 64
	// connections is how many are open to the mail server at once.
	connections = 4
	// patience is how often a batch is tried while the server puts all of it off, which takes half a minute.
	patience = 6
	// turnLength leaves the last mail of a turn the time that it may take.
	turnLength = jobs.Timeout / 3
)

// A posting is the mail to one subscriber.
type posting struct {
	subscriberID int64
	// isDone reports that the server has answered for it, or that its subscriber has left.
	isDone, isSent bool
	refusal        *retry.Failure
}

// fanOut mails the subscribers in batches, from where the delivery has reached.
// It snoozes its job after a turn, so that a job that runs long is known to be dead.
func (r *run) fanOut(ctx context.Context) (*retry.Failure, error) {
	lines := make([]*mailer.Line, connections)
	for i := range lines {
		lines[i] = r.plan.relay.NewLine()
		defer lines[i].Close()
	}
	for end := time.Now().Add(turnLength); time.Now().Before(end); {
		batch, err := r.nextBatch(ctx)
		if err != nil {
			return nil, err
		}
		if len(batch) == 0 {
			return r.verdict(), nil
		}
		round := &round{run: r, end: end, waiting: make(chan *posting, len(batch))}
		lines = round.send(ctx, lines, batch)
		if isAllPutOff(batch) && r.delivery.Attempts+1 < patience {
			return batch[0].refusal, nil
		}
		if err := cmp.Or(r.recordBatch(ctx, batch), round.err); err != nil {
			return nil, err
		}
		if len(lines) == 0 {
			return round.trouble, nil
		}
	}
	return nil, river.JobSnooze(0)
}

// nextBatch also reads the notice again, which a correction may have revised.
func (r *run) nextBatch(ctx context.Context) (batch []posting, err error) {
	err = r.store.View(ctx, func(tx *store.Tx) error {
		notice, err := loadNotice(tx, r.delivery.NoticeID)
		if err != nil {
			return err
		}
		r.notice = notice
		ids, err := tx.Audience(r.notice.Components, r.delivery.Reached, r.delivery.LastSubscriber, batchSize)
		for _, id := range ids {
			batch = append(batch, posting{subscriberID: id})
		}
		return err
	})
	return batch, err
}

// isAllPutOff reports what is more likely a limit on the sender than trouble with so many addresses.
// Going on would turn every subscriber into a delivery of their own, each knocking again.
func isAllPutOff(batch []posting) bool {
	return len(batch) == batchSize &&
		!slices.ContainsFunc(batch, func(mail posting) bool { return mail.refusal == nil || mail.refusal.IsFinal })
}

// verdict fails a fan-out in which the server refused every mail, as one does that will not relay.
func (r *run) verdict() *retry.Failure {
	if d := r.delivery; d.Refused > 0 && d.Sent+d.Deferred == 0 {
		return retry.Final("%s", d.Reason)
	}
	return nil
}

// recordBatch moves the delivery past every mail that was answered for. Any
// before those that was put off, or not tried, becomes a delivery of its own.
func (r *run) recordBatch(ctx context.Context, batch []posting) error {
	for len(batch) > 0 && !batch[len(batch)-1].isDone {
		batch = batch[:len(batch)-1]
	}
	if len(batch) == 0 {
		return nil
	}
	d := &r.delivery
	d.Attempts = 0
	if d.Refused == 0 {
		d.Reason = redact.Text{}
	}
	var later []store.Delivery
	for _, mail := range batch {
		d.Reached = mail.subscriberID
		switch {
		case mail.isSent:
			d.Sent++
		case mail.refusal != nil && mail.refusal.IsFinal:
			d.Refused++
			d.Reason = r.redactor().Redact(mail.refusal.Reason)
		case mail.refusal != nil || !mail.isDone:
			d.Deferred++
			later = append(later, toSubscriber(mail.subscriberID))
		}
	}
	return r.record(ctx, nil, func(tx *store.Tx) error { return r.enqueue(tx, d.NoticeID, later...) })
}

// A round sends one batch over several lines.
type round struct {
	*run

	end     time.Time
	waiting chan *posting

	mu sync.Mutex
	// trouble is why a line last gave up, and err an error of the portal's own.
	trouble *retry.Failure
	err     error
}

// send returns the lines that still work. A server may allow fewer than there are.
func (r *round) send(ctx context.Context, lines []*mailer.Line, batch []posting) []*mailer.Line {
	for i := range batch {
		r.waiting <- &batch[i]
	}
	for len(r.waiting) > 0 && len(lines) > 0 && r.err == nil && time.Now().Before(r.end) {
		var (
			working []*mailer.Line
			senders sync.WaitGroup
		)
		for _, line := range lines {
			senders.Go(func() {
				trouble, err := r.drain(ctx, line)
				r.mu.Lock()
				defer r.mu.Unlock()
				r.trouble, r.err = cmp.Or(trouble, r.trouble), cmp.Or(r.err, err)
				if trouble == nil {
					working = append(working, line)
				}
			})
		}
		senders.Wait()
		lines = working
	}
	return lines
}

// drain sends what is waiting. A mail that it cannot send is left for another line.
func (r *round) drain(ctx context.Context, line *mailer.Line) (*retry.Failure, error) {
	for time.Now().Before(r.end) {
		var mail *posting
		select {
		case mail = <-r.waiting:
		default:
			return nil, nil
		}
		letter, err := r.letterTo(ctx, mail.subscriberID)
		if err != nil {
			return nil, err
		}
		if letter != nil {
			refusal, trouble := line.Send(ctx, *letter)
			if trouble != nil {
				r.waiting <- mail
				return trouble, nil
			}
			mail.refusal, mail.isSent = refusal, refusal == nil
		}
		mail.isDone = true
	}
	return nil, nil
}
