package browser

import "github.com/chromedp/cdproto/emulation"

// A Viewport is the width of a screen in CSS pixels.
type Viewport int

// The widths that pages are checked at.
const (
	Phone   Viewport = 390
	Desktop Viewport = 1280
)

// viewportHeight suits both a phone and a laptop.
const viewportHeight = 844

// A ColorScheme is a value of the prefers-color-scheme media feature.
type ColorScheme string

// The schemes that a visitor can prefer.
const (
	Light ColorScheme = "light"
	Dark  ColorScheme = "dark"
)

// SetViewport resizes the screen. Up to [Phone] width it acts as a phone's does,
// so a page without a viewport meta tag is laid out too wide.
func (b *Browser) SetViewport(width Viewport) {
	b.tb.Helper()
	send(b, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width:             int64(width),
		Height:            viewportHeight,
		DeviceScaleFactor: 1,
		Mobile:            width <= Phone,
	})
}

// SetColorScheme sets the scheme that the visitor prefers.
func (b *Browser) SetColorScheme(scheme ColorScheme) {
	b.tb.Helper()
	send(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: string(scheme)}},
	})
}

// SetTimeZone moves the visitor to an IANA zone, such as "Asia/Tokyo".
func (b *Browser) SetTimeZone(zone string) {
	b.tb.Helper()
	send(b, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: zone})
}

// SetJavaScript turns the scripts of pages loaded from now on off or on. The
// browser's own methods work either way.
func (b *Browser) SetJavaScript(enabled bool) {
	b.tb.Helper()
	send(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !enabled})
	b.javaScript = enabled
}
