package views

import (
	"strconv"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
)

const (
	mailChannel = "email"
	testEvent   = "notice.test"
)

//nolint:gosec // The URL shows the form, and holds no password.
const mailSetup = `email:
  # smtp://user:password@host:587
  url: ${SMTP_URL}
  from: status@example.com
`

const channelSetup = `notify:
  - type: slack  # or discord
    name: On call
    url: ${SLACK_URL}
  - type: webhook
    url: ${HOOK_URL}
`

// Deliveries is what the notices page shows.
type Deliveries struct {
	Catalog *status.Catalog
	// Email is nil if the portal sends no mail.
	Email       *MailSender
	Channels    []NoticeChannel
	Subscribers SubscriberCounts

	// State is that of all in List; empty for any.
	State DeliveryState
	List  []Delivery
	Pages Pager

	// FailedTest is nil unless one has just failed.
	FailedTest *Delivery
	// IsPartial reports that the database is away, so that only the configuration is known.
	IsPartial bool
}

// A MailSender is what may be shown of how mail is sent.
type MailSender struct {
	From        string
	ImplicitTLS bool
}

// SubscriberCounts say how many hear of what.
type SubscriberCounts struct {
	Confirmed, Everything int64
	ByComponent           map[string]int64
	Unconfirmed           int64
}

// A DeliveryState is how far a delivery has come.
type DeliveryState string

// The states, named as the store names them.
const (
	DeliveryPending DeliveryState = "pending"
	DeliveryDone    DeliveryState = "delivered"
	DeliveryFailed  DeliveryState = "failed"
)

// A Delivery is one notice on its way to the destination called Name.
type Delivery struct {
	ID                 int64
	Event, Title, Name string
	State              DeliveryState
	Attempts           int
	Reason             redact.Text
	// IsBulk reports mail to all the subscribers, which the next fields count.
	IsBulk                  bool
	Sent, Refused, Deferred int
	QueuedAt                time.Time
	// RetryAt is nil unless the delivery waits for another attempt.
	RetryAt *time.Time
}

// A NoticeChannel is somewhere that notices go.
type NoticeChannel struct {
	ID, Name, Type string
	// UsesOwnSecret reports a webhook that is signed with the secret that the portal generated.
	UsesOwnSecret   bool
	Pending, Failed int64
}

// DeliveriesTab returns the list of the deliveries in a state, or of all if that is empty.
func DeliveriesTab(state DeliveryState) Tab {
	if state == "" {
		return NoticesTab
	}
	return NoticesTab + "/" + Tab(state)
}

// A deliveryList is one of the ways to list deliveries.
type deliveryList struct {
	state DeliveryState
	label string
}

func deliveryLists() []deliveryList {
	return []deliveryList{{"", "All"}, {DeliveryFailed, "Failed"}, {DeliveryPending, "Pending"}}
}

func (d Deliveries) ifEmpty() string {
	switch {
	case !d.Pages.IsFirst:
		return "There is nothing older."
	case d.State == DeliveryFailed:
		return "No delivery has failed."
	case d.State == DeliveryPending:
		return "Nothing is waiting to be sent."
	default:
		return "Nothing has been sent."
	}
}

// showsSetup is false where an operator has asked for deliveries alone.
func (d Deliveries) showsSetup() bool { return d.State == "" && d.Pages.IsFirst }

// missingSetup returns the YAML for what is not configured.
func (d Deliveries) missingSetup() string {
	switch {
	case len(d.Channels) == 0:
		return mailSetup + channelSetup
	case d.Email == nil:
		return mailSetup
	case len(d.Channels) == 1:
		return channelSetup
	default:
		return ""
	}
}

func (d Deliveries) mailSecurity() string {
	if d.Email.ImplicitTLS {
		return "TLS"
	}
	return "STARTTLS, if the server offers it"
}

func (c NoticeChannel) typeName() string { return strings.ToUpper(c.Type[:1]) + c.Type[1:] }

func (c NoticeChannel) looks() (looks []look) {
	if c.Failed > 0 {
		looks = append(looks, look{toneOutage, strconv.FormatInt(c.Failed, 10) + " failed"})
	}
	if c.Pending > 0 {
		looks = append(looks, look{toneMaintenance, strconv.FormatInt(c.Pending, 10) + " pending"})
	}
	return looks
}

func deliveryLook(delivery Delivery) look {
	switch {
	case delivery.State == DeliveryFailed:
		return look{toneOutage, "Failed"}
	case delivery.State == DeliveryDone && delivery.Refused > 0:
		return look{toneDegraded, "Partly delivered"}
	case delivery.State == DeliveryDone:
		return look{toneOK, "Delivered"}
	case delivery.RetryAt != nil:
		return look{toneDegraded, "Will be retried"}
	default:
		return look{toneMaintenance, "Pending"}
	}
}

// deliveryTrouble leaves out a failure that a later attempt made good.
func deliveryTrouble(delivery Delivery) string {
	if delivery.State == DeliveryDone && delivery.Refused == 0 {
		return ""
	}
	return delivery.Reason.String()
}

// mailTally says what became of the mails to all the subscribers.
func mailTally(delivery Delivery) string {
	tally := strconv.Itoa(delivery.Sent) + " sent"
	if delivery.Refused > 0 {
		tally += ", " + strconv.Itoa(delivery.Refused) + " refused"
	}
	if delivery.Deferred > 0 {
		tally += ", " + strconv.Itoa(delivery.Deferred) + " put off and listed apart"
	}
	return tally
}
