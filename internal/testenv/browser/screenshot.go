package browser

import (
	"os"
	"path/filepath"

	"github.com/chromedp/chromedp"
)

// lossless is the quality at which chromedp captures PNG instead of JPEG.
const lossless = 100

// Screenshot writes a PNG of the whole page to path, creating its directory.
func (b *Browser) Screenshot(path string) {
	b.tb.Helper()
	const what = "take a screenshot"
	await[chromedp.Void](b, what, "finishAnimations")
	image := run(b, what, chromedp.FullScreenshot(lossless))
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		b.tb.Fatalf("%s: %v", what, err)
	}
	if err := os.WriteFile(path, image, 0o644); err != nil {
		b.tb.Fatalf("%s: %v", what, err)
	}
}
