package config

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image"
	_ "image/jpeg" // For image.DecodeConfig.
	_ "image/png"  // For image.DecodeConfig.
	"strings"

	_ "golang.org/x/image/webp" // For image.DecodeConfig.
)

// AspectRatio returns the logo's width over its height, for which the page
// keeps room while the logo loads. It is zero if the file does not say.
func (l *Logo) AspectRatio() float64 {
	if raster, _, err := image.DecodeConfig(bytes.NewReader(l.Content)); err == nil {
		return ratio(float64(raster.Width), float64(raster.Height))
	}
	return drawingRatio(rootElement(l.Content))
}

// drawingRatio follows browsers, which go by the size before the view box.
func drawingRatio(svg xml.StartElement) float64 {
	var width, height, boxWidth, boxHeight, origin float64
	for _, attribute := range svg.Attr {
		// Units are dropped. A share of the page is no size, and nor is what does not scan.
		switch numbers := strings.TrimRight(attribute.Value, "ceimnptx "); {
		case strings.Contains(numbers, "%"):
		case attribute.Name.Local == "width":
			_, _ = fmt.Sscan(numbers, &width)
		case attribute.Name.Local == "height":
			_, _ = fmt.Sscan(numbers, &height)
		case attribute.Name.Local == "viewBox":
			_, _ = fmt.Sscan(strings.ReplaceAll(numbers, ",", " "), &origin, &origin, &boxWidth, &boxHeight)
		}
	}
	if width > 0 && height > 0 {
		return ratio(width, height)
	}
	return ratio(boxWidth, boxHeight)
}

func ratio(width, height float64) float64 {
	const widest = 1000
	if width > 0 && width < widest*height {
		return width / height
	}
	return 0
}
