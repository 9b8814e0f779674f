package redact_test

import (
	"cmp"
	"encoding/json"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/redact"
)

func checkMarkdown(t *testing.T, known redact.Known, rows []row) {
	t.Helper()
	redactor := redact.New(known)
	for _, row := range rows {
		raw, want := row.raw, row.want
		got := redactor.RedactMarkdown(raw).String()
		if got != want {
			t.Errorf("RedactMarkdown(%q)\n got %q\nwant %q", raw, got, want)
		}
		if again := redactor.RedactMarkdown(got).String(); again != got {
			t.Errorf("RedactMarkdown(%q) = %q, but twice %q", raw, got, again)
		}
	}
}

func TestHonestMarkdownIsKeptExactly(t *testing.T) {
	var rows []row
	for _, source := range append(strings.Split(honestProse, "\n"),
		"# Cause\n\n- **Fixed**: `max_conns` is _now_ ~~10~~ 20\n    1. nested\n\n> quoted\\\n> line  \n\n---\n",
		"    indented code\r\n\r\n\ttabbed\r\n",
		"| Region | Token | Key |\n|:--|--:|---|\n| eu-west-1 | expired | fine |",
		"**Token: expired**", "Token: **expired**", "*Key:* we are on it", "Select *one* from below",
		"[Token: expired](https://a.example/a_(b) \"More\") and [reset your password][1]\n\n[1]: https://a.example/reset",
		"```go\nif a < b && *p > 2 { x[i] = y_z }\n```", `2 * 3 \* 4, C:\Users\me`, "![graph](https://a.example/g.png)",
	) {
		rows = append(rows, row{source, source})
	}
	checkMarkdown(t, redact.Known{}, rows)
}

func TestFormattingOutlivesAFinding(t *testing.T) {
	checkMarkdown(t, redact.Known{}, []row{
		{"**password=hunter2** and _10.0.0.1_", "**password=" + hidden + "** and _" + host + "_"},
		{"- `redis://:hunter2@db/0`\n- next", "- `" + hidden + "`\n- next"},
		{"[log](https://a.example/?token=abc123), then", "[log](https://a.example/?token=" + hidden + "), then"},
		{"```sql\nSELECT * FROM users\n```\nAfter", "```sql\n" + hidden + "\n```\nAfter"},
		{"| a | b |\n|---|---|\n| password=hunter2 | 10.0.0.1 |", "| a | b |\n|---|---|\n| password=" + hidden + " | " + host + " |"},
		{"```\nError: no\n    at run (/app/a.js:1:2)\n```\nAfter", "```\nError: no\n```\nAfter"},
		{"[run](javascript:alert(1)) it", "run it"},
	})
}

func TestMarkdownHidesNoSecret(t *testing.T) {
	checkMarkdown(t, redact.Known{Secrets: []string{"blue*moon*4_ever"}}, []row{
		{"at 10.**0**.3.7 now", "at " + host + " now"},
		{"at 10.`0`.[3](https://a.example).7 now", "at " + host + " now"},
		{`at 10\.0\.3\.7`, "at " + host},
		{`at &\#49;0.0.3.7`, "at " + host},
		{"at 10.0<!-- -->.3.<b>7</b><!-- password=hunter2 -->", "at " + host},
		{"pass**word**=hunter2", "pass**word**=" + hidden},
		{"password=ab*cd*ef next", "password=" + hidden + " next"},
		{"> password:\n> hunter2", "> password:\n> " + hidden},
		{"Password:\n```\nhunter2\n```", "Password:\n```\n" + hidden + "\n```"},
		{`[a](http://db\.internal "token\=abc123")`, `[a](http://` + host + ` "token\=` + hidden + `")`},
		{"[a]: postgres://app:hunter2@db/x", "[a]: " + hidden},
		{"```\n<password>hunter2</password>\n```", "```\n" + hidden + "\n```"},
		{"`10.0.<i>3</i>.7`", "`" + host + "`"},
		{"it is blue*moon*4_ever", "it is " + hidden},
		{`it is b**lu**e\*moon\*4\_ever`, "it is " + hidden},
	})
}

func TestHTMLBecomesMarkdown(t *testing.T) {
	checkMarkdown(t, redact.Known{}, []row{
		{"One.<br />Two.<br /><br />Three.<br />\nFour.", "One.\nTwo.\n\nThree.\nFour."},
		{"<p>One.</p>\n<p><b>Note: </b>two &amp; <i>three</i>, f<b>ou</b>r</p>", "One.\n\n**Note:** two & *three*, four"},
		{"Log:<ul><li><strong>09:00</strong> - Down<ol><li>a</li></ol></li><li>Up</li></ul>Done", "Log:\n\n- **09:00** - Down\n    1. a\n- Up\n\nDone"},
		{`See <a href="https://a.example/x (1)?a=1&amp;b=2" target="_blank">the <b>docs</b></a>.`, "See [the **docs**](https://a.example/x%20%281%29?a=1&b=2)."},
		{`<a href="javascript:alert(1)">a</a> <a href=https://a.example>b`, "a [b](https://a.example)"},
		{`<a href="http://10.0.0.1/">a</a>`, "[a](http://" + host + "/)"},
		{"Use `<b>` if p99<budget", "Use `&lt;b>` if p99< budget"},
	})
}

func TestMarkdownAsText(t *testing.T) {
	source := redact.New(redact.Known{}).RedactMarkdown("**Fixed** `a_b` \\* 2, see [this](https://a.example).\n\n- one\n> two")
	if got, want := source.Text().String(), "Fixed a_b * 2, see this (https://a.example).\n\n- one\ntwo"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMarkdownIsRedactedWhenDecodedAndPreviewed(t *testing.T) {
	const raw, want = "**10.0.0.1**<script>x</script>", "**" + host + "**"
	var decoded, scanned redact.Markdown
	if err := json.Unmarshal([]byte(`"`+raw+`"`), &decoded); err != nil || decoded.String() != want {
		t.Errorf("decoded %q, %v", decoded, err)
	}
	stored, _ := decoded.Value()
	if err := scanned.Scan(stored); err != nil || scanned != decoded {
		t.Errorf("scanned %q, %v", scanned, err)
	}
	preview := redact.New(redact.Known{}).PreviewMarkdown(raw)
	if preview.Markdown != decoded || !preview.Dropped || len(preview.Parts) != 3 || !preview.Parts[1].Removed {
		t.Errorf("previewed %+v", preview)
	}
}

func TestBlanksForTheReadersOwnSecretStay(t *testing.T) {
	redactor := redact.New(redact.Known{})
	for typed, want := range map[string]string{
		"Send `Authorization: Bearer <your token>`.":           "",
		"`curl -H 'X-Api-Key: <api-key>' https://a.example`":   "",
		"```\n{\"token\": \"<new-token>\", \"retry\": 1}\n```": "",
		"Send Authorization: Bearer <your token> with it.":     "Send Authorization: Bearer < your token> with it.",
		"`password='<key> hunter2'`":                           "`password='[REDACTED]'`",
		"`password=<key>hunter2`":                              "`password=[REDACTED]`",
	} {
		redacted := redactor.RedactMarkdown(typed)
		if got := redacted.Editable(); got != cmp.Or(want, typed) || redactor.RedactMarkdown(got) != redacted {
			t.Errorf("%q became %q", typed, got)
		}
	}
}
