package browser

import (
	"fmt"

	"github.com/chromedp/chromedp"
)

// Fill replaces what is in a field, as pasting over it would. A date or time
// field takes its wire format, such as "2030-01-31T09:00".
func (b *Browser) Fill(selector, text string) {
	b.tb.Helper()
	b.edit("fill "+selector, "fill", selector, text)
}

// Select chooses the option of a <select> that has the given value or text.
func (b *Browser) Select(selector, option string) {
	b.tb.Helper()
	b.edit(fmt.Sprintf("select %q in %s", option, selector), "select", selector, option)
}

// Check turns a checkbox or radio button on.
func (b *Browser) Check(selector string) {
	b.tb.Helper()
	b.edit("check "+selector, "setChecked", selector, true)
}

// Uncheck turns a checkbox off.
func (b *Browser) Uncheck(selector string) {
	b.tb.Helper()
	b.edit("uncheck "+selector, "setChecked", selector, false)
}

func (b *Browser) edit(what, function string, args ...any) {
	b.tb.Helper()
	await[chromedp.Void](b, what, function, args...)
	b.settle(what)
}
