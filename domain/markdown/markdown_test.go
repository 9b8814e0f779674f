package markdown_test

import (
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/markdown"
	"github.com/statusportal/portal/domain/redact"
)

const rel = ` rel="nofollow noreferrer"`

func source(raw string) redact.Markdown { return redact.New(redact.Known{}).RedactMarkdown(raw) }

func TestRendering(t *testing.T) {
	for _, row := range []struct{ raw, html, plain string }{
		{"", "", ""},
		{"**Fixed**, ~~mostly~~\nQ&A isn't <5 s", "<p><strong>Fixed</strong>, <del>mostly</del><br>\nQ&amp;A isn&#39;t &lt;5 s</p>", "Fixed, mostly\nQ&A isn't <5 s"},
		{"3. a\n   - b\n4. c", "<ol start=\"3\">\n<li>a\n<ul>\n<li>b</li>\n</ul>\n</li>\n<li>c</li>\n</ol>", "3. a\n   - b\n4. c"},
		{"## a\n#### b\n# c", "<h4>a</h4>\n<h5>b</h5>\n<h4>c</h4>", "a\n\nb\n\nc"},
		{"> a\n> b", "<blockquote>\n<p>a<br>\nb</p>\n</blockquote>", "> a\n> b"},
		{"```html\n<b>a</b> \\* &\n  b\n```", "<pre><code>&lt;b&gt;a&lt;/b&gt; \\* &amp;\n  b\n</code></pre>", "<b>a</b> \\* &\n  b"},
		{"`List<String>`", "<p><code>List&lt;String&gt;</code></p>", "List<String>"},
		{"a|b\n-|-:\n1|2", "<table>\n<thead>\n<tr>\n<th>a</th>\n<th align=\"right\">b</th>\n</tr>\n</thead>\n<tbody>\n<tr>\n<td>1</td>\n<td align=\"right\">2</td>\n</tr>\n</tbody>\n</table>", "a | b\n1 | 2"},

		{"[docs](https://a.example/x?a=1&b=2)", `<p><a href="https://a.example/x?a=1&amp;b=2"` + rel + `>docs</a></p>`, "docs (https://a.example/x?a=1&b=2)"},
		{"[docs][1]\n\n[1]: https://a.example", `<p><a href="https://a.example"` + rel + `>docs</a></p>`, "docs (https://a.example)"},
		{"See <https://a.example/x>.", `<p>See <a href="https://a.example/x"` + rel + `>https://a.example/x</a>.</p>`, "See https://a.example/x."},
		{"见<https://a.example/_x_>了", `<p>见<a href="https://a.example/_x_"` + rel + `>https://a.example/_x_</a>了</p>`, "见https://a.example/_x_了"},
		{"<help@a.example>", `<p><a href="mailto:help@a.example"` + rel + `>help@a.example</a></p>`, "help@a.example"},
		{"![graph](https://a.example/g.png)", `<p><a href="https://a.example/g.png"` + rel + `>graph</a></p>`, "graph (https://a.example/g.png)"},
		{"[a](javascript:alert(1)) [b](/console) [c](//a.example)", "<p>a b (/console) c (//a.example)</p>", "a b (/console) c (//a.example)"},
		{"[a]\n\n[a]: file:x", "<p>a (file:x)</p>", "a (file:x)"},
		{"a<script>alert(1)</script> <img src=x onerror=alert(1)>b", "<p>a b</p>", "a b"},

		{"10.0.0.1: down", "<p>[internal-host]: down</p>", "[internal-host]: down"},
		{"10.0.0.1(https://a.example)", `<p>[internal-host](<a href="https://a.example"` + rel + `>https://a.example</a>)</p>`, "[internal-host](https://a.example)"},
		{"[graphs](http://10.0.0.1/d)", "<p>graphs (http://[internal-host]/d)</p>", "graphs (http://[internal-host]/d)"},
		{"[10.0.0.1](https://a.example)", "<p>[internal-host] (https://a.example)</p>", "[internal-host] (https://a.example)"},
		{"https://a.example/?token=abc123", "<p>https://a.example/?token=[REDACTED]</p>", "https://a.example/?token=[REDACTED]"},
		{"**password: hunter2**", "<p><strong>password: [REDACTED]</strong></p>", "password: [REDACTED]"},
	} {
		if got := markdown.HTML(source(row.raw)); got != row.html {
			t.Errorf("HTML(%q)\n got %q\nwant %q", row.raw, got, row.html)
		}
		if got := markdown.Plain(source(row.raw)); got != row.plain {
			t.Errorf("Plain(%q)\n got %q\nwant %q", row.raw, got, row.plain)
		}
	}
}

func TestAPreviewMarksThePlaceholders(t *testing.T) {
	got := markdown.MarkedHTML(source(`*Lost* 10.0.0.1, [a](https://a.example "on 10.0.0.2")`))
	if want := `<p><em>Lost</em> <mark>[internal-host]</mark>, <a href="https://a.example"` + rel + `>a</a></p>`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnExcerptKeepsItsFormattingWhole(t *testing.T) {
	for _, row := range []struct {
		raw, want string
		cut       bool
	}{
		{"**Short** enough", "<p><strong>Short</strong> enough</p>", false},
		{"We **have found the cause of it all** today.\n\nMore.", "<p>We <strong>have found the cause of it…</strong></p>", true},
		{"`" + strings.Repeat("字", 99) + "`", "<p><code>" + strings.Repeat("字", 29) + "</code></p>", true},
		{"```\n" + strings.Repeat("line\n", 99) + "```", "<pre><code>line\nline\n</code></pre>", true},
		{"[a][r]\n\n" + strings.Repeat("word ", 9999) + "\n\n[r]: https://a.example", `<p><a href="https://a.example"` + rel + ">a</a></p>\n<p>word…</p>", true},
		{strings.Repeat("---\n", 99), "<hr>\n<hr>\n<hr>", true},
	} {
		if got, cut := markdown.Excerpt(source(row.raw), 30); got != row.want || cut != row.cut {
			t.Errorf("Excerpt(%.40q) = %q, %t; want %q, %t", row.raw, got, cut, row.want, row.cut)
		}
	}
}
