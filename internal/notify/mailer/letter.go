package mailer

import (
	"encoding/base64"
	"mime"
	"net/mail"
	"slices"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"
)

// A Letter is one mail to one address.
type Letter struct {
	// ID is the left half of the Message-ID, and the same on each attempt.
	ID, To, Subject string
	Date            time.Time
	Text, HTML      string
	// UnsubscribeURL takes a one-click POST; empty for none.
	UnsubscribeURL string
}

func (s *Server) compose(letter Letter) *gomail.Msg {
	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	message.FromMailAddress(&s.From)
	message.ToMailAddress(&mail.Address{Address: letter.To})
	message.SetDateWithValue(letter.Date)
	message.SetMessageIDWithValue(letter.ID + s.From.Address[strings.LastIndexByte(s.From.Address, '@'):])
	message.Subject(encodeSubject(letter.Subject))
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	if letter.UnsubscribeURL != "" {
		// Folding or encoding would break the URL.
		message.SetGenHeaderPreformatted(gomail.HeaderListUnsubscribe, "<"+letter.UnsubscribeURL+">")
		message.SetGenHeader(gomail.HeaderListUnsubscribePost, "List-Unsubscribe=One-Click")
	}
	message.SetBodyString(gomail.TypeTextPlain, letter.Text)
	message.AddAlternativeString(gomail.TypeTextHTML, letter.HTML)
	return message
}

// encodeSubject returns one line that reads as it was typed.
func encodeSubject(subject string) string {
	subject = strings.Join(strings.Fields(subject), " ")
	if !strings.Contains(subject, "=?") {
		return mime.QEncoding.Encode("utf-8", subject)
	}
	// The standard encoder leaves ASCII alone, and a reader would decode what only looks encoded.
	const runesInWord = 11
	var words []string
	for chunk := range slices.Chunk([]rune(subject), runesInWord) {
		words = append(words, "=?utf-8?b?"+base64.StdEncoding.EncodeToString([]byte(string(chunk)))+"?=")
	}
	return strings.Join(words, " ")
}

func envelope(address string) string { return (&mail.Address{Address: address}).String() }
