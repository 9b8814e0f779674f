package config_test

import (
	"bytes"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/config"
)

const svg = `<svg xmlns="http://www.w3.org/2000/svg"/>`

func TestLogo(t *testing.T) {
	const exported = `<?xml version="1.0" encoding="iso-8859-1"?><!-- drawn --><!DOCTYPE svg [<!ENTITY ns "x">]><svg xmlns:x="&ns;"/>`
	tests := []struct{ name, content, mediaType, refusal string }{
		{name: "SVG", content: svg, mediaType: "image/svg+xml"},
		{name: "SVG in Latin-1", content: "<?xml version='1.0' encoding='iso-8859-1'?><svg id='caf\xe9'/>", mediaType: "image/svg+xml"},
		{name: "SVG with a byte-order mark", content: "\ufeff" + svg, mediaType: "image/svg+xml"},
		{name: "SVG with a prologue", content: exported, mediaType: "image/svg+xml"},
		{name: "PNG", content: "\x89PNG\r\n\x1a\n", mediaType: "image/png"},
		{name: "JPEG", content: "\xff\xd8\xff\xe0", mediaType: "image/jpeg"},
		{name: "WebP", content: "RIFF\x00\x00\x00\x00WEBPVP8 ", mediaType: "image/webp"},
		{name: "GIF", content: "GIF89a", refusal: "is not an SVG, PNG, JPEG or WebP image"},
		{name: "HTML", content: "<html>" + svg, refusal: "is not an SVG"},
		{name: "empty", refusal: "is not an SVG"},
		{name: "too large", content: svg + strings.Repeat(" ", config.MaxLogoSize), refusal: "larger than 256 KiB"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			folder := t.TempDir()
			writeFile(t, folder, "logo", test.content)
			loaded, err := config.Load(writeFile(t, folder, "portal.yaml", "page: {logo: logo}"), nil)
			if test.refusal != "" {
				if err == nil || !strings.Contains(err.Error(), test.refusal) {
					t.Errorf("error = %v, want %q", err, test.refusal)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			if d := diff(&config.Logo{Content: []byte(test.content), MediaType: test.mediaType}, loaded.Page.Logo); d != "" {
				t.Error(d)
			}
		})
	}
}

func TestTheLogosAspectRatio(t *testing.T) {
	var asPNG, asJPEG bytes.Buffer
	picture := image.NewGray(image.Rect(0, 0, 60, 20))
	if err := errors.Join(png.Encode(&asPNG, picture), jpeg.Encode(&asJPEG, picture, nil)); err != nil {
		t.Fatal(err)
	}
	for content, want := range map[string]float64{
		asPNG.String():  3,
		asJPEG.String(): 3,
		// The header of a WebP with transparency, which stores each side less one.
		"RIFF\x16\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x10\x00\x00\x00\x3b\x00\x00\x13\x00\x00": 3,
		`<svg width="48px" height="24px" viewBox="0 0 1 1"/>`:                                  2,
		`<svg width="10.5mm" height="21mm"/>`:                                                  0.5,
		`<svg width="2em" height="1em"/>`:                                                      2,
		`<svg width="100%" height="100%" viewBox="-5,-5, 120,30"/>`:                            4,
		`<svg height="24" viewBox="0 0 90 30"/>`:                                               3,
		`<svg viewBox="0 0 90 0"/>`:                                                            0,
		`<svg viewBox="0 0 Inf NaN"/>`:                                                         0,
		`<svg width="1in" height="32px"/>`:                                                     0,
		`<svg width="96" height="32px"/>`:                                                      3,
		`<svg/>`:                                                                               0,
		"\x89PNG\r\n\x1a\n":                                                                    0,
	} {
		if got := (&config.Logo{Content: []byte(content)}).AspectRatio(); got != want {
			t.Errorf("%.60q: got %v, want %v", content, got, want)
		}
	}
}
