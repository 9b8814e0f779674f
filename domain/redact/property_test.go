package redact_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/statusportal/portal/domain/redact"
)

var tagStart = regexp.MustCompile(`<[\pL/!?]`)

// checkInvariants checks what holds for any input, and returns the result.
func checkInvariants(t *testing.T, redactor *redact.Redactor, raw string) string {
	t.Helper()
	got := redactor.Redact(raw).String()
	if !utf8.ValidString(got) || strings.ContainsAny(got, "\x00\x1b\u202e") {
		t.Fatalf("Redact(%q) = %q, which has invalid or control characters", raw, got)
	}
	if tagStart.MatchString(got) {
		t.Fatalf("Redact(%q) = %q, which opens a tag", raw, got)
	}
	if again := redactor.Redact(got).String(); again != got {
		t.Fatalf("Redact(%q) = %q, but twice %q", raw, got, again)
	}
	preview := redactor.Preview(raw)
	var joined strings.Builder
	for _, part := range preview.Parts {
		joined.WriteString(part.Text)
	}
	if joined.String() != got || preview.Text.String() != got {
		t.Fatalf("Redact(%q) = %q, but Preview gives %+v", raw, got, preview)
	}
	return got
}

// disguise encodes or splits a secret in one of the ways that must not help it.
func (f faker) disguise(secret string) string {
	at := 1 + f.IntN(len(secret)-1)
	encode := func(s, format string) string {
		var out strings.Builder
		for _, r := range s {
			fmt.Fprintf(&out, format, r)
		}
		return out.String()
	}
	return f.pick(
		secret,
		encode(secret, f.pick("&#%d;", "&#x%X;", "&#%07d", "&amp;#%d;", "&amp;amp;#x%x;")),
		encode(encode(secret, "&#%d;"), "&#%d;"),
		secret[:at]+encode(secret[at:], "&#%d;"),
		secret[:at]+f.pick("<b></b>", "<wbr>", "</span>", "<!-- x -->", "<x></x>", "&lt;i&gt;")+secret[at:],
		secret[:at]+`<span class="a">`+secret[at:]+"</span>",
		secret[:at]+f.pick("\u200b", "\u200c", "\u200d", "\u2060", "\ufeff", "\u00ad", "\u200e", "\ufe0f", "\x00", "&shy;")+secret[at:],
	)
}

func (f faker) surround(s string) string {
	return fmt.Sprintf(f.pick(
		"%s", "We saw %s in the logs.", "Failed (%s), retrying", "Line one\n%s\nLine three", "`%s`", "<p>%s</p>",
		"<li>One</li><li>%s</li><li>Three</li>", "错误：%s，正在处理", "🔥 %s 🔥", "> Erreur : %s !", "a\t%s\r\n",
	), s)
}

// checkNoLeak fails if any stretch of secret survives in raw.
func checkNoLeak(t *testing.T, redactor *redact.Redactor, raw, secret string) {
	t.Helper()
	const stretch = 6
	got := checkInvariants(t, redactor, raw)
	for i := range len(secret) - stretch + 1 {
		if strings.Contains(got, secret[i:i+stretch]) {
			t.Errorf("Redact(%q) = %q, which leaks %q", raw, got, secret)
			return
		}
	}
}

func TestNoKeySurvives(t *testing.T) {
	f, redactor := newFaker(), redact.New(redact.Known{})
	for range 150 {
		for _, key := range f.keys() {
			checkNoLeak(t, redactor, f.surround(f.disguise(key)), key)
		}
	}
}

func TestNoPasswordSurvives(t *testing.T) {
	f, redactor := newFaker(), redact.New(redact.Known{})
	for range 4000 {
		password := f.password() + f.pick("", "@", "/", "#", "!", "$", "%", "*", ":", "?", "^") + f.password()
		form := f.pick(
			"password=%s", "token: %s", `{"secret":"%s"}`, "api_key = '%s'", "--password %s", "DB_PASSWORD=%s",
			"Authorization: Bearer %s", "postgres://app:%s@db/shop", "https://app:%s@acme.example/x",
			"https://acme.example/?token=%s&page=2", "app:%s@tcp(db:3306)/shop", "host=db password=%s dbname=shop",
			"UPDATE users SET hash = '%s' WHERE id = 1", "Key (code)=(%s) already exists.",
			"ALTER USER app WITH PASSWORD '%s';", `login with password "%s" failed`, "ENV DB_PASSWORD %s", "AUTH %s",
		)
		checkNoLeak(t, redactor, f.surround(fmt.Sprintf(form, f.disguise(password))), password)
	}
}

func TestNoKnownSecretSurvives(t *testing.T) {
	f := newFaker()
	for range 2000 {
		secret := f.text(base62+" !#$%()*+,-./:=?@_", 6) + f.password()
		checkNoLeak(t, redact.New(redact.Known{Secrets: []string{secret}}), f.surround(f.disguise(secret)), secret)
	}
}

func TestNoInternalAddressSurvives(t *testing.T) {
	f, redactor := newFaker(), redact.New(redact.Known{})
	for range 2000 {
		address := f.pick(
			fmt.Sprintf("%s.%d.%d", f.pick("10.7", "172.20", "192.168", "100.99"), f.IntN(256), f.IntN(256)),
			fmt.Sprintf("fd%02x:%x::%x", f.IntN(256), f.IntN(1<<16), f.IntN(1<<16)),
			f.text(lowercase, 8)+f.pick(".lan", ".svc", ".localdomain"),
		)
		checkNoLeak(t, redactor, f.surround(f.disguise(address)), address)
	}
}

func TestIdentifiersSurvive(t *testing.T) {
	f := newFaker()
	var rows []row
	for range 3000 {
		hex := func(n int) string { return f.text(hexDigits, n) }
		text := "See " + f.pick(
			hex(8)+"-"+hex(4)+"-4"+hex(3)+"-8"+hex(3)+"-"+hex(12),
			hex(7+f.IntN(6)), hex(40), "0x"+f.text(hexDigits+"ABCDEF", 40), "G"+f.text(base32, 55),
			"17"+f.text(digits, 11), "https://git.acme.example/Acme/WebShop/commit/"+hex(40),
			"api-"+hex(10)+"-"+f.text(digits+lowercase, 5),
		) + " for more."
		rows = append(rows, row{text, text})
	}
	checkRows(t, redact.Known{}, rows)
}

// fragments start, end or join findings, and so make a dense alphabet.
func fragments() []string {
	return strings.Split("<|>|</|<b>|</b>|<p>|<script>|</script>|<!--|-->|<a href=|<title>|<password>|</password>|&|&amp;|&lt;|"+
		"&#|;|\"|'|`|\\|\\n| |  |\n|\r|\t|\x00|\xff|\u200b|\u200d|\u00a0|é|密码|：|:|::|=|@|/|.|..|,|-|--|_|(|)|[|]|{|}|*|a|B|1|10.0.0.1|fd00|"+
		"localhost|.internal|password|key|token|Bearer|Cookie|DB_URL|host=|user=|postgres://|https://|tcp(|jdbc:|sk_live_|eyJhbGciOiJ|"+
		"SELECT |select |FROM |from |WHERE |UPDATE |SET |drop table |at |a.js:1:2|a.go:1|File \"|\", line 1|javascript:|onclick=|"+
		"-----BEGIN PRIVATE"+" KEY-----|-----END PRIVATE"+" KEY-----|LINE 1: |)=(|%3A|%2F|%3D|%22|%25|> |identified by |<time>|"+hidden+"|"+host, "|")
}

func (f faker) jumble(pieces []string) string {
	var raw strings.Builder
	for range 1 + f.IntN(16) {
		raw.WriteString(f.pick(pieces...))
	}
	return raw.String()
}

func TestInvariantsHoldForAnyJumble(t *testing.T) {
	f, pieces, redactor := newFaker(), fragments(), redact.New(installation())
	for range 20_000 {
		checkInvariants(t, redactor, f.jumble(pieces))
	}
}

func FuzzRedact(f *testing.F) {
	fake, pieces, redactor := newFaker(), fragments(), redact.New(installation())
	for range 100 {
		f.Add(fake.jumble(pieces))
	}
	for line := range strings.Lines(honestProse) {
		f.Add(line)
	}
	key := "gh" + "p_" + fake.text(base62, 36)
	f.Fuzz(func(t *testing.T, raw string) {
		checkInvariants(t, redactor, raw)
		if !strings.Contains(raw, key[4:10]) {
			if got := redactor.Redact(raw + " " + key + " " + raw).String(); strings.Contains(got, key[4:]) {
				t.Fatalf("a key between two of %q survives: %q", raw, got)
			}
		}
	})
}

// installation is what a small portal knows.
func installation() redact.Known {
	f := newFaker()
	return redact.Known{
		InternalDomains: []string{"corp.acme.example"},
		VariableNames:   []string{"ORDERS_DB", "SMTP_URL", "HOOK_URL"},
		Secrets:         []string{f.password(), f.text(base62, 43), "smtp://app:" + f.password() + "@mail.acme.example"},
		Addresses:       []string{"ann@acme.example", "bo@acme.example"},
	}
}
