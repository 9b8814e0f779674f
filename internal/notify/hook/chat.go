package hook

import (
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/statusportal/portal/internal/plainjson"
)

// A Chat is a message in plain text, none of which is taken for markup.
type Chat struct {
	Title, Text string
	// Link is the portal's page about it.
	Link string
}

// The limits are in UTF-16 units, which is the most that either service may count.
const (
	titleLimit   = 300
	slackLimit   = 3000
	discordLimit = 2000
	linkLimit    = 500
)

var (
	slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

	discordEscapes = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "~", `\~`, "`", "\\`", "|", `\|`,
		"[", `\[`, "]", `\]`, "<", `\<`, ">", `\>`, "#", `\#`)
	// A backslash would break a URL, so those are left as they are.
	urlOrCharacter = regexp.MustCompile(`(?s)https?://[^\s<>\[\]*|` + "`" + `\\]+|.`)
)

// Slack returns the body for an incoming webhook.
func (c Chat) Slack() ([]byte, error) {
	// Without mrkdwn, * and _ in a title stay as typed. URLs still become links.
	return plainjson.Marshal(map[string]any{
		"text":         c.layOut("", slackLimit, slackEscapes.Replace),
		"mrkdwn":       false,
		"unfurl_links": false,
	})
}

// Discord returns the body for a webhook.
func (c Chat) Discord() ([]byte, error) {
	const suppressEmbeds = 1 << 2
	return plainjson.Marshal(map[string]any{
		"content": c.layOut("**", discordLimit, func(piece string) string {
			if strings.HasPrefix(piece, "http") {
				return piece
			}
			return discordEscapes.Replace(piece)
		}),
		"allowed_mentions": map[string][]string{"parse": {}},
		"flags":            suppressEmbeds,
	})
}

// layOut shortens the text, and so keeps the title and the link.
func (c Chat) layOut(bold string, limit int, escape func(string) string) string {
	head := bold + fit(c.Title, titleLimit, escape) + bold + "\n"
	link := fit(c.Link, linkLimit, escape)
	if c.Text == "" {
		return head + link
	}
	return head + fit(c.Text, limit-length(head+link)-1, escape) + "\n" + link
}

// fit escapes as much of text as fits in limit, and never cuts an escape or a URL in two.
func fit(text string, limit int, escape func(string) string) string {
	var fitted strings.Builder
	for _, piece := range urlOrCharacter.FindAllString(text, limit+1) {
		escaped := escape(piece)
		if limit -= length(escaped); limit < 1 {
			return fitted.String() + "…"
		}
		fitted.WriteString(escaped)
	}
	return fitted.String()
}

func length(text string) int { return len(utf16.Encode([]rune(text))) }
