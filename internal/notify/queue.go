package notify

import (
	"strconv"
	"strings"

	"github.com/riverqueue/river"

	"github.com/statusportal/portal/internal/jobs"
	"github.com/statusportal/portal/internal/store"
)

// Email is the destination that stands for all the subscribers.
const Email = "email"

// A destination that is one address has one of these before the id of its row.
const (
	subscriberPrefix = "subscriber-"
	requesterPrefix  = "request-"
)

func toSubscriber(id int64) store.Delivery {
	return store.Delivery{Destination: subscriberPrefix + strconv.FormatInt(id, 10), Name: "One subscriber"}
}

func toRequester(id int64) store.Delivery {
	return store.Delivery{Destination: requesterPrefix + strconv.FormatInt(id, 10), Name: "A visitor"}
}

// rowOf returns the id in a destination, if it has this prefix.
func rowOf(destination, prefix string) (int64, bool) {
	digits, ok := strings.CutPrefix(destination, prefix)
	id, err := strconv.ParseInt(digits, 10, 64)
	return id, ok && err == nil
}

// channelOf returns the id of the [Channel] that a destination is listed under.
func channelOf(destination string) string {
	if strings.HasPrefix(destination, subscriberPrefix) || strings.HasPrefix(destination, requesterPrefix) {
		return Email
	}
	return destination
}

// A deliveryJob sends one delivery, through all its attempts.
type deliveryJob struct {
	ID int64 `json:"id"`
}

func (deliveryJob) Kind() string { return "notice_deliver" }

// broadcast queues a notice for its audience.
func (n *Notifier) broadcast(tx *store.Tx, p *plan, notice *notice) error {
	var deliveries []store.Delivery
	for _, c := range p.channelsOf(notice.audience) {
		deliveries = append(deliveries, store.Delivery{Destination: c.id, Name: c.Name})
	}
	if notice.audience.has(subscribers) && p.relay != nil {
		last, err := tx.LastSubscriber()
		if err != nil {
			return err
		}
		if last > 0 {
			deliveries = append(deliveries, store.Delivery{Destination: Email, Name: "Subscribers", LastSubscriber: last})
		}
	}
	return n.publish(tx, notice, deliveries)
}

// publish stores a notice with its deliveries, unless it has none or has been published before.
func (n *Notifier) publish(tx *store.Tx, notice *notice, deliveries []store.Delivery) error {
	if len(deliveries) == 0 {
		return nil
	}
	if isNew, err := notice.save(tx); err != nil || !isNew {
		return err
	}
	return n.enqueue(tx, notice.ID, deliveries...)
}

// enqueue puts each delivery at the end of its destination's line.
func (n *Notifier) enqueue(tx *store.Tx, noticeID string, deliveries ...store.Delivery) error {
	now := n.now()
	for _, delivery := range deliveries {
		delivery.NoticeID, delivery.State, delivery.QueuedAt, delivery.UpdatedAt = noticeID, store.DeliveryPending, now, now
		if err := tx.AddDelivery(&delivery); err != nil {
			return err
		}
		if err := n.startNext(tx, delivery.Destination); err != nil {
			return err
		}
	}
	return nil
}

// startNext gives a job to the head of a destination's line, unless it has one.
func (n *Notifier) startNext(tx *store.Tx, destination string) error {
	id, err := tx.NextDelivery(destination)
	if err != nil || id == 0 {
		return err
	}
	var options river.InsertOpts
	if strings.HasPrefix(destination, requesterPrefix) {
		options.Queue = jobs.BulkQueue
	} else if strings.HasPrefix(destination, subscriberPrefix) {
		// After the visitors, who are waiting for their links.
		options.Queue, options.Priority = jobs.BulkQueue, river.PriorityDefault+1
	}
	return n.jobs.Queue(tx, deliveryJob{ID: id}, options)
}
