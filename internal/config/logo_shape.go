package config

import (
	"bytes"
	"cmp"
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
// A JPEG's EXIF rotation is not read, so such a logo moves the title as it loads.
func (l *Logo) AspectRatio() float64 {
	if raster, _, err := image.DecodeConfig(bytes.NewReader(l.Content)); err == nil {
		return ratio(float64(raster.Width), float64(raster.Height))
	}
	return drawingRatio(rootElement(l.Content))
}

// drawingRatio follows browsers, which go by the size before the view box.
func drawingRatio(svg xml.StartElement) float64 {
	var width, height, boxWidth, boxHeight, origin float64
	var widthUnit, heightUnit string
	for _, attribute := range svg.Attr {
		// What does not scan stays zero.
		switch attribute.Name.Local {
		case "width":
			width, widthUnit = readLength(attribute.Value)
		case "height":
			height, heightUnit = readLength(attribute.Value)
		case "viewBox":
			_, _ = fmt.Sscan(strings.ReplaceAll(attribute.Value, ",", " "), &origin, &origin, &boxWidth, &boxHeight)
		}
	}
	if width > 0 && height > 0 && widthUnit == heightUnit && widthUnit != "%" {
		return ratio(width, height)
	}
	return ratio(boxWidth, boxHeight)
}

func readLength(text string) (length float64, unit string) {
	number := strings.TrimRight(text, "%ceimnptx ")
	_, _ = fmt.Sscan(number, &length)
	return length, cmp.Or(strings.TrimSpace(text[len(number):]), "px")
}

func ratio(width, height float64) float64 {
	const widest = 1000
	if width > 0 && width < widest*height {
		return width / height
	}
	return 0
}
