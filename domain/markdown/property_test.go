package markdown_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/markdown"
	"github.com/statusportal/portal/domain/redact"
)

// scraps are what random sources are made of.
var scraps = strings.Split("*|**|_|__|~~|`|```|\\|[|]|(|)|![|](https://a.example)|][r]|<|>|<b>|</b>|<br>|<a href=\"https://a.example\">|</a>|"+
	"<script>|<!--|-->|&amp;|&lt;|&|#|- |1. |: |=|\"|\n|\n\n|    | | | |word|two|字|10.0.0.1|password: |https://a.example/a_b|www.a.example|javascript:|---", "|")

func jumble(random *rand.Rand, length int) string {
	var text strings.Builder
	for range random.IntN(length) {
		text.WriteString(scraps[random.IntN(len(scraps))])
	}
	return text.String()
}

var (
	tagStart = regexp.MustCompile(`<[\pL/!?]`)
	safeTag  = regexp.MustCompile(`</?(p|br|hr|h[4-6]|blockquote|ul|ol( start="\d+")?|li|pre|code|em|strong|del|table|thead|tbody|tr|t[hd]( align="\w+")?)>|` +
		`<a href="(https?|mailto):[^"<>\[]+"( title="[^"<>]*")?( rel="nofollow noreferrer")?>|</a>`)
)

func checkInvariants(t *testing.T, raw string) {
	t.Helper()
	once := source(raw)
	if twice := source(once.String()); twice != once || tagStart.MatchString(once.String()) {
		t.Fatalf("%q became %q, and then %q", raw, once, twice)
	}
	excerpt, _ := markdown.Excerpt(once, 10)
	for _, html := range []string{markdown.HTML(once), excerpt} {
		if strings.ContainsAny(safeTag.ReplaceAllString(html, ""), "<>\x01\x02") {
			t.Fatalf("%q is rendered as %q", raw, html)
		}
	}
}

func TestAnySourceSettlesAndRendersSafely(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		checkInvariants(t, jumble(random, 16))
	}
}

func FuzzMarkdown(f *testing.F) {
	f.Add("**a** [b](https://a.example) `<i>` 10.0.0.1\n\n- c")
	f.Fuzz(checkInvariants)
}

// disguise wraps or escapes parts of a secret in ways that a reader does not see.
func disguise(random *rand.Rand, secret string) string {
	wraps := [][2]string{
		{"*", "*"},
		{"**", "**"},
		{"*_", "_*"},
		{"~~", "~~"},
		{"`", "`"},
		{"` ", " `"},
		{"<b>", "</b>"},
		{"<!-- x -->", ""},
		{"[", "][r]"},
		{"[", "](https://a.example/(x) \")\")"},
		{"![", "](https://a.example)"},
		{`<a href="https://a.example">`, "</a>"},
		{"", ""},
		{"", ""},
	}
	escaper := strings.NewReplacer(".", `\.`, "_", `\_`, "=", "&#61;", "@", `\@`)
	var text strings.Builder
	for secret != "" {
		end := 1 + random.IntN(min(len(secret), 9))
		if wrap := wraps[random.IntN(len(wraps))]; wrap[0] == "" {
			text.WriteString(escaper.Replace(secret[:end]))
		} else {
			text.WriteString(wrap[0] + secret[:end] + wrap[1])
		}
		secret = secret[end:]
	}
	return text.String()
}

var anyTag = regexp.MustCompile(`<[^>]*>`)

func TestNoSecretIsRenderedWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	redactor := redact.New(redact.Known{Secrets: []string{"blue_moon*42"}})
	secrets := []string{"10.20.30.40", "db.internal", "sk_" + "live_4eC39HqLyjWDarjtT1", "password=hunter2", "blue_moon*42", "redis://:hunter2@db"}
	for range 5000 {
		secret := secrets[random.IntN(len(secrets))]
		raw := []string{"", "- ", "> ", "# ", "*a* `b` [c] "}[random.IntN(5)] + disguise(random, secret) + " \n\n[r]: https://a.example"
		html := markdown.HTML(redactor.RedactMarkdown(raw))
		if strings.Contains(anyTag.ReplaceAllString(html, ""), secret) {
			t.Fatalf("%q is rendered as %q", raw, html)
		}
	}
}

func TestPlainTextShowsLiterally(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 5000 {
		text := redact.New(redact.Known{}).Redact(jumble(random, 12))
		got := markdown.Plain(text.Markdown())
		if strings.Join(strings.Fields(got), " ") != strings.Join(strings.Fields(text.String()), " ") {
			t.Fatalf("%q became %q, which shows as %q", text, text.Markdown(), got)
		}
	}
}
