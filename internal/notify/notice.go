package notify

import (
	"crypto/rand"
	"encoding/json"
	"html"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/views"
)

// A notice is one thing to tell, as it stood when it happened, but for corrections.
// All its text is the portal's own, or has been redacted.
type notice struct {
	// ID is the webhook-id, and begins each Message-ID.
	ID    string    `json:"id"`
	Event string    `json:"event"`
	At    time.Time `json:"at"`

	Status  string             `json:"status,omitempty"`
	Tone    string             `json:"tone,omitempty"`
	Title   string             `json:"title"`
	HTML    string             `json:"html,omitempty"`
	Text    string             `json:"text,omitempty"`
	Details []views.MailDetail `json:"details,omitempty"`
	// Route is the page that tells more.
	Route string `json:"route"`
	// Components pick the subscribers; none picks all.
	Components []string `json:"components,omitempty"`
	// Data is what a webhook gets. Once stored, it is JSON.
	Data any `json:"data"`

	audience audience
}

func newNotice(event string, to audience, at time.Time, title string) *notice {
	return &notice{ID: "msg_" + rand.Text(), Event: event, At: at, Title: title, Route: "/", audience: to}
}

// say sets a message that has no markup.
func (n *notice) say(text string) {
	n.Text, n.HTML = text, "<p>"+html.EscapeString(text)+"</p>"
}

// tell adds a detail, unless it is empty.
func (n *notice) tell(label, value string) {
	if value != "" {
		n.Details = append(n.Details, views.MailDetail{Label: label, Value: value})
	}
}

// date adds a time, unless it is zero.
func (n *notice) date(label string, at time.Time) {
	if !at.IsZero() {
		n.Details = append(n.Details, views.MailDetail{Label: label, At: at})
	}
}

func (n *notice) mail() views.Mail {
	return views.Mail{
		Status: n.Status, Tone: n.Tone, Title: n.Title, HTML: n.HTML, Text: n.Text, Details: n.Details,
		Action: views.MailLink{Label: "View on the status page", Route: n.Route},
	}
}

// save reports false if a notice with the same id has been stored before.
func (n *notice) save(tx *store.Tx) (bool, error) {
	row, err := n.row()
	if err != nil {
		return false, err
	}
	return tx.AddNotice(row)
}

func (n *notice) row() (store.Notice, error) {
	content, err := json.Marshal(n)
	return store.Notice{ID: n.ID, Event: n.Event, Title: n.mail().Headline(), Content: string(content), CreatedAt: n.At}, err
}

// loadNotice leaves the notice's data as it is encoded.
func loadNotice(tx *store.Tx, id string) (*notice, error) {
	return loadNoticeWith(tx, id, new(json.RawMessage))
}

func loadNoticeWith(tx *store.Tx, id string, data any) (*notice, error) {
	stored, err := tx.Notice(id)
	if err != nil {
		return nil, err
	}
	loaded := &notice{Data: data}
	return loaded, json.Unmarshal([]byte(stored.Content), loaded)
}

// headline makes a title of free text, which may be long and have several lines.
func headline(text redact.Text, fallback string) string {
	const longest = 200
	return strings.Join(strings.Fields(text.Shorten(longest).Or(fallback)), " ")
}

func confirmationNotice(now time.Time) *notice {
	n := newNotice("subscription.requested", everyone, now, "Confirm your subscription")
	n.say("Someone asked for status updates to be sent to this address. The link below works for 24 hours.")
	return n
}

func testNotice(now time.Time) *notice {
	n := newNotice("notice.test", operators, now, "This is a test")
	n.say("An operator sent this from the console. Nothing has changed.")
	n.Data = struct{}{}
	return n
}
