// Package badge draws a state as a small SVG image, for READMEs and dashboards.
package badge

import (
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/views"
)

// ContentType is that of every badge.
const ContentType = "image/svg+xml; charset=utf-8"

const (
	// maxLabel is in characters. A longer label is cut, but read out whole.
	maxLabel = 40
	padding  = 7
)

// Overall draws the state of the whole site.
func Overall(site *views.Site, situation *status.Situation) ([]byte, error) {
	return draw(site.Title, views.StandingOf(situation.Public)), nil
}

// Component returns what draws the state of one component.
func Component(id string) func(*views.Site, *status.Situation) ([]byte, error) {
	return func(_ *views.Site, situation *status.Situation) ([]byte, error) {
		component, ok := situation.Public.Components[id]
		if !ok {
			return nil, ErrUnknown()
		}
		return draw(component.Label, views.ComponentStanding(component)), nil
	}
}

// ErrUnknown returns the error for a badge of something that is no component.
func ErrUnknown() error {
	return fault.New(fault.NotFound, "There is no such badge. Use /badge/ID.svg with the id of a component.")
}

// drawing has no style and no script, so it shows under any policy. textLength
// fits the text to its box in whatever font the viewer has.
const drawing = `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="20" viewBox="0 0 %[1]d 20" role="img" aria-label="%[2]s">` +
	`<title>%[2]s</title><clipPath id="r"><rect width="%[1]d" height="20" rx="4"/></clipPath>` +
	`<g clip-path="url(#r)"><rect width="%[1]d" height="20" fill="#44484f"/><rect x="%[3]d" width="%[4]d" height="20" fill="%[5]s"/></g>` +
	`<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11" aria-hidden="true">%[6]s%[7]s</g></svg>` + "\n"

func draw(label string, standing views.Standing) []byte {
	shown := label
	if runes := []rune(label); len(runes) > maxLabel {
		shown = string(runes[:maxLabel-1]) + "…"
	}
	left, right := widthOf(shown)+2*padding, widthOf(standing.Label)+2*padding
	return fmt.Appendf(nil, drawing, left+right, escape(label+": "+standing.Label), left, right, colourOf(standing.Tone),
		textAt(0, shown), textAt(left, standing.Label))
}

func textAt(x int, text string) string {
	return fmt.Sprintf(`<text x="%d" y="14" textLength="%d" lengthAdjust="spacingAndGlyphs">%s</text>`, x+padding, widthOf(text), escape(text))
}

// colourOf returns the light page's colour, on which white text is readable.
func colourOf(tone string) string {
	return map[string]string{
		"ok": "#147339", "degraded": "#955600", "outage": "#bb2222", "paused": "#6d35d0", "maintenance": "#1d55c4",
	}[tone]
}

// escape also replaces the characters that XML cannot hold.
func escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // Writing to memory does not fail.
	return escaped.String()
}
