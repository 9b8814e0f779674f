package views

import (
	"fmt"
	"image/color"
	"strings"

	"github.com/boombuler/barcode/qr"
)

// quietZone is the margin that scanners need around a QR code, in modules.
const quietZone = 4

// A qrDrawing is a QR code as the parts of an SVG, one unit to a module.
type qrDrawing struct{ viewBox, path string }

// drawQR fails only for text that is too long for any QR code.
func drawQR(text string) (qrDrawing, error) {
	code, err := qr.Encode(text, qr.M, qr.Auto)
	if err != nil {
		// The encoder's error may quote the text, which holds a key.
		return qrDrawing{}, fmt.Errorf("%d bytes do not fit in a QR code", len(text))
	}
	size := code.Bounds().Dx()
	var path strings.Builder
	for y := range size {
		for x := 0; x < size; x++ {
			start := x
			for x < size && code.At(x, y) == color.Black {
				x++
			}
			if x > start {
				fmt.Fprintf(&path, "M%d %dh%dv1H%[1]dz", start+quietZone, y+quietZone, x-start)
			}
		}
	}
	return qrDrawing{viewBox: fmt.Sprintf("0 0 %d %[1]d", size+2*quietZone), path: path.String()}, nil
}
