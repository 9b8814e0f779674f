package browser

import "github.com/chromedp/chromedp"

// Visit loads a page. An error status is a page like any other.
func (b *Browser) Visit(url string) {
	b.tb.Helper()
	run(b, "visit "+url, chromedp.Navigate(url))
}

// Reload loads the current page again.
func (b *Browser) Reload() {
	b.tb.Helper()
	run(b, "reload", chromedp.Reload())
}

// URL returns the address of the current page.
func (b *Browser) URL() string {
	b.tb.Helper()
	return await[string](b, "read the address", "url")
}
