package config

import (
	"bytes"
	"encoding/xml"
	"io"
	"net/http"
	"path/filepath"
)

// MaxLogoSize is the size in bytes of the largest logo.
const MaxLogoSize = 256 << 10

// A Logo is an SVG, PNG, JPEG or WebP image. An SVG is kept as it is, scripts
// included, so it must be served under a policy that runs none.
type Logo struct {
	Content   []byte
	MediaType string
}

func readLogo(v value, folder string) *Logo {
	path, ok := v.text()
	if !ok {
		return nil
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	content, err := readFile(path, MaxLogoSize)
	if err != nil {
		v.report("%s cannot be read: %v", v.written(), err)
		return nil
	}
	mediaType, ok := imageType(content)
	if !ok {
		v.report("%s is not an SVG, PNG, JPEG or WebP image", v.written())
		return nil
	}
	return &Logo{Content: content, MediaType: mediaType}
}

// imageType goes by the content, so that a wrong path cannot publish some other file.
func imageType(content []byte) (mediaType string, ok bool) {
	switch mediaType = http.DetectContentType(content); mediaType {
	case "image/png", "image/jpeg", "image/webp":
		return mediaType, true
	default:
		return "image/svg+xml", rootElement(content).Name.Local == "svg"
	}
}

func rootElement(content []byte) xml.StartElement {
	// Drawing programs declare entities and encodings of their own. The name is ASCII in
	// all of them, which spares the binary a megabyte of tables.
	decoder := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(content, []byte("_"))))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for {
		token, err := decoder.Token()
		if err != nil {
			return xml.StartElement{}
		}
		if element, ok := token.(xml.StartElement); ok {
			return element
		}
	}
}
