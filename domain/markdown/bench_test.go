package markdown_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/markdown"
)

// A shape makes a source of about a given size.
type shape struct {
	name string
	make func(size int) string
}

func repeated(name string, units ...string) shape {
	return shape{name, func(size int) (text string) {
		for _, unit := range units {
			text += strings.Repeat(unit, size/len(units)/len(unit))
		}
		return text
	}}
}

var shapes = []shape{
	repeated("prose", "We **fixed** the `pool` on 10.0.0.1, see [the notes](https://a.example/notes).\n\n- one\n- two\n\n"),
	repeated("quotations", ">"),
	repeated("lists", "- ", "a"),
	repeated("html-lists", "<ul><li>a"),
	repeated("emphasis", "*a **a ", " a** a*"),
	repeated("unmatched", "*a_ "),
	repeated("brackets", "[", "]"),
	repeated("images", "![[a", "](b)"),
	repeated("open-links", "[a]("),
	repeated("open-titles", "[ (]("),
	repeated("lines", "[a]\n"),
	repeated("backticks", "`a``b```c"),
	repeated("tags-in-code", "`<b>` "),
	repeated("underscores", "a.b_"),
	repeated("definitions", "[a]: b\n"),
	repeated("cells", "a|", "\n", "-|", "\na"),
	repeated("escaped-cells", "a|b\n-|-\n`\\|`|`\\|`\n\n"),
	{"short-rows", func(size int) string {
		return strings.Repeat("a|", size/6) + "\n" + strings.Repeat("-|", size/6) + strings.Repeat("\na", size/6)
	}},
	{"references", func(size int) string {
		return "[a]: https://a.example/" + strings.Repeat("x/", size/4) + strings.Repeat("\n\n[a]", size/10)
	}},
}

func TestNoSourceMultipliesInSize(t *testing.T) {
	const size = 20_000
	for _, shape := range shapes {
		redacted := source(shape.make(size))
		if html, plain := len(markdown.HTML(redacted)), len(markdown.Plain(redacted)); max(html, plain) > 20*size {
			t.Errorf("%s: %d bytes of HTML and %d of text", shape.name, html, plain)
		}
	}
}

// BenchmarkRedactAndRender shows linear time as equal throughput at both sizes.
func BenchmarkRedactAndRender(b *testing.B) {
	for _, shape := range shapes {
		for _, size := range []int{25_000, 100_000} {
			b.Run(fmt.Sprintf("%s/%d", shape.name, size), func(b *testing.B) {
				raw := shape.make(size)
				b.SetBytes(int64(len(raw)))
				for b.Loop() {
					markdown.HTML(source(raw))
				}
			})
		}
	}
}
