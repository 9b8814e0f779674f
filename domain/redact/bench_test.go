package redact_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/redact"
)

func BenchmarkNew(b *testing.B) {
	for _, secrets := range []int{0, 1000} {
		b.Run(fmt.Sprint(secrets, " more secrets"), func(b *testing.B) {
			f, known := newFaker(), installation()
			for range secrets {
				known.Secrets = append(known.Secrets, f.text(base62, 32))
			}
			for b.Loop() {
				redact.New(known)
			}
		})
	}
}

// A workload is head, then unit as often as fits, then tail as often.
type workload struct{ name, head, unit, tail string }

func (w workload) text(size int) string {
	n := max((size-len(w.head))/len(w.unit+w.tail), 1)
	return w.head + strings.Repeat(w.unit, n) + strings.Repeat(w.tail, n)
}

func benchmark(b *testing.B, workloads []workload) {
	b.Helper()
	redactor := redact.New(installation())
	for _, w := range workloads {
		for _, kilobytes := range []int{1, 10, 100} {
			raw := w.text(kilobytes * 1000)
			b.Run(fmt.Sprintf("%s/%dKB", w.name, kilobytes), func(b *testing.B) {
				b.SetBytes(int64(len(raw)))
				for b.Loop() {
					redactor.Redact(raw)
				}
			})
		}
	}
}

func BenchmarkRedact(b *testing.B) {
	f := newFaker()
	benchmark(b, []workload{
		{name: "prose", unit: "Since 10:30 UTC, some customers in eu-west-1 see errors at checkout. Select another " +
			"method from the menu while we roll back v2.4.1; we will update https://status.acme.example soon.\n"},
		{name: "multilingual", unit: "Мы работаем над этим. 我们正在调查，请稍候。 Nous enquêtons, c’est en cours 👩‍💻\n"},
		{name: "logs", unit: `2026-01-15T10:30:00Z level=error msg="dial tcp 10.0.3.7:5432: refused" token=` + f.password() +
			" dsn=postgres://app:" + f.password() + "@db.internal/shop\n    at run (/app/db.js:10:5)\n" +
			"slow query: SELECT id FROM orders WHERE id = 7 took 31 ms\n"},
		{name: "html", unit: "<ul><li><strong>10:30</strong> - We are looking into errors at checkout &amp; sign-in.</li></ul>"},
	})
}

// BenchmarkRedactHostile repeats each finder's trigger, mostly without its end.
func BenchmarkRedactHostile(b *testing.B) {
	benchmark(b, []workload{
		{name: "letter", unit: "a"},
		{name: "digit", unit: "4"},
		{name: "space", unit: " "},
		{name: "newline", unit: "\n"},
		{name: "return", unit: "\r"},
		{name: "colon", unit: ":"},
		{name: "equals", unit: "="},
		{name: "hyphen", unit: "-"},
		{name: "dot", unit: "."},
		{name: "at-sign", unit: "@"},
		{name: "quote", unit: `"`},
		{name: "ampersand", unit: "&"},
		{name: "bracket", unit: "<"},
		{name: "joiner", unit: "é\u200d"},
		{name: "words", unit: "a "},
		{name: "labels", unit: "a:"},
		{name: "pairs", unit: "a="},
		{name: "dotted", unit: "10."},
		{name: "nested-entities", head: "&", unit: "amp;"},
		{name: "layered-entities", unit: "&", tail: "#35;"},
		{name: "unknown-entities", unit: "&ab;"},
		{name: "numeric-entities", unit: "&#97;"},
		{name: "nested-tags", unit: "<b>", tail: "</b>"},
		{name: "layered-tags", unit: "<", tail: "b>"},
		{name: "layered-names", unit: "<b", tail: ">"},
		{name: "dense-tags", unit: "<b>x"},
		{name: "dense-blocks", unit: "<p>x"},
		{name: "open-tags", unit: "<a"},
		{name: "open-attributes", unit: `<a x="`},
		{name: "open-comments", unit: "<!--"},
		{name: "urls", unit: "a://b:"},
		{name: "names", unit: "key: a "},
		{name: "open-values", unit: `bearer "a `},
		{name: "blocks", unit: "key:\n{ ", tail: "} x"},
		{name: "settings", unit: "host=a "},
		{name: "flags", unit: "-p "},
		{name: "prefixes", unit: "sk-"},
		{name: "cards", unit: "4000 "},
		{name: "ibans", unit: "DE00 "},
		{name: "hosts", unit: "::1 "},
		{name: "key-markers", unit: "-----BEGIN "},
		{name: "verbs", unit: "select "},
		{name: "open-strings", unit: "select 'a "},
		{name: "open-subqueries", unit: "update a set b = (update "},
		{name: "statements", unit: "drop table "},
		{name: "columns", head: "select ", unit: "a,"},
		{name: "spaced-values", unit: `key "a `},
		{name: "spaced-accounts", unit: "password for "},
		{name: "arguments", unit: `key("a`},
		{name: "identified", unit: `identified by "a `},
		{name: "escapes", unit: "a%3Ab%40c%2F "},
		{name: "nested-escapes", head: "%", unit: "25"},
		{name: "log-prefixes", unit: "> a | "},
		{name: "frames", unit: "at a ("},
		// Each of these is searched three times or more, and grows on the way.
		{name: "escaped-hosts", unit: "::1%0A"},
		{name: "uncovered-hosts", unit: "10.0.0.1::1 pw%20"},
	})
}
