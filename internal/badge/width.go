package badge

import (
	"math"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// widthOf estimates how many pixels a text takes in Verdana of 11 pixels.
func widthOf(text string) int {
	var pixels float64
	for _, r := range text {
		pixels += advance(r)
	}
	return int(math.Ceil(pixels))
}

func advance(r rune) float64 {
	switch kind := width.LookupRune(r).Kind(); {
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Cc):
		return 0
	case kind == width.EastAsianWide, kind == width.EastAsianFullwidth, strings.ContainsRune("mMW@%…жмшщюЖМШЩЮ", r):
		return 11
	case strings.ContainsRune("il'", r):
		return 3
	case strings.ContainsRune(" fjrtIJ.,:;!|()[]/-", r):
		return 4.3
	case r == 'w':
		return 9
	case unicode.IsUpper(r):
		return 7.7
	default:
		return 6.7
	}
}
