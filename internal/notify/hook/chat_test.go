package hook_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/statusportal/portal/internal/notify/hook"
)

const link = "https://example.test/incidents/a_b"

type message struct {
	Text, Content   string
	AllowedMentions struct{ Parse []string } `json:"allowed_mentions"`
}

func read(t *testing.T, encode func() ([]byte, error)) (got message) {
	t.Helper()
	body, err := encode()
	if err == nil {
		err = json.Unmarshal(body, &got)
	}
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestChatIsEscapedOnceAndPingsNobody(t *testing.T) {
	chat := hook.Chat{Title: "Q&A <!channel> p99 > 2s", Text: "@everyone <@1> *a* &amp; https://example.test/x_y?a&b", Link: link}

	want := "Q&amp;A &lt;!channel&gt; p99 &gt; 2s\n@everyone &lt;@1&gt; *a* &amp;amp; https://example.test/x_y?a&amp;b\n" + link
	if got := read(t, chat.Slack).Text; got != want {
		t.Errorf("Slack gets %q, want %q", got, want)
	}

	want = `**Q&A \<!channel\> p99 \> 2s**` + "\n" + `@everyone \<@1\> \*a\* &amp; https://example.test/x_y?a&b` + "\n" + link
	got := read(t, chat.Discord)
	if got.Content != want {
		t.Errorf("Discord gets %q, want %q", got.Content, want)
	}
	if parse := got.AllowedMentions.Parse; parse == nil || len(parse) > 0 {
		t.Errorf("Discord may mention %#v, want an empty list", parse)
	}
}

func TestLongChatKeepsItsLinkWithinTheLimits(t *testing.T) {
	for _, piece := range []string{"a", "&", "*", "😀", "https://example.test/a "} {
		long := strings.Repeat(piece, 5000)
		chat := hook.Chat{Title: long, Text: long, Link: link}
		for limit, text := range map[int]string{3000: read(t, chat.Slack).Text, 2000: read(t, chat.Discord).Content} {
			kept, isCut := strings.CutSuffix(text, "…\n"+link)
			length := len(utf16.Encode([]rune(text)))
			if !isCut || length > limit || length < limit-30 || strings.HasSuffix(kept, `\`) || strings.Count(kept, "&amp") != strings.Count(kept, ";") {
				t.Errorf("%q within %d gives %d units, which end in %q", piece, limit, length, text[len(text)-60:])
			}
		}
	}
}
