package browser

import (
	"encoding/json"
	"fmt"

	"github.com/chromedp/chromedp"
)

// WaitForText waits until the page shows text. Any run of white space matches
// any other; letter case counts, as CSS leaves it.
func (b *Browser) WaitForText(text string) {
	b.tb.Helper()
	await[chromedp.Void](b, fmt.Sprintf("wait for %q", text), "expectText", text, true)
}

// WaitForNoText waits until the page does not show text.
func (b *Browser) WaitForNoText(text string) {
	b.tb.Helper()
	await[chromedp.Void](b, fmt.Sprintf("wait for %q to go", text), "expectText", text, false)
}

// WaitFor waits until an element matches the CSS selector.
func (b *Browser) WaitFor(selector string) {
	b.tb.Helper()
	await[chromedp.Void](b, "wait for "+selector, "find", selector)
}

// Text returns the rendered text of the first element that matches.
func (b *Browser) Text(selector string) string {
	b.tb.Helper()
	return await[string](b, "read the text of "+selector, "text", selector)
}

// Value returns what the first field that matches holds now.
func (b *Browser) Value(selector string) string {
	b.tb.Helper()
	return await[string](b, "read the value of "+selector, "value", selector)
}

// Attribute returns an attribute that the first element that matches must have.
func (b *Browser) Attribute(selector, name string) string {
	b.tb.Helper()
	return await[string](b, fmt.Sprintf("read %s of %s", name, selector), "attribute", selector, name)
}

// Count returns how many elements match now, without waiting for any.
func (b *Browser) Count(selector string) int {
	b.tb.Helper()
	return await[int](b, "count "+selector, "count", selector)
}

// HTML returns the markup of the whole page as it stands, hidden parts included.
func (b *Browser) HTML() string {
	b.tb.Helper()
	return await[string](b, "read the markup", "html")
}

// Eval runs a JavaScript expression once, awaits it if it is a promise, and
// decodes its value into result as JSON. A nil result discards the value.
func (b *Browser) Eval(expression string, result any) {
	b.tb.Helper()
	what := "evaluate " + expression
	value := run(b, what, chromedp.Evaluate[[]byte](expression, chromedp.EvalAwaitPromise))
	if result == nil {
		return
	}
	if err := json.Unmarshal(value, result); err != nil {
		b.tb.Fatalf("%s: decode %q: %v", what, value, err)
	}
}
