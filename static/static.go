// Package static holds the stylesheets, scripts and icons that pages link to.
package static

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"path"
	"sync"
)

//go:embed *.css *.js *.svg
var embedded embed.FS

// A File is an asset with the version under which pages ask for it.
type File struct {
	Content   []byte
	MediaType string
	Version   string
}

// NewFile returns a file whose version changes with its content.
func NewFile(content []byte, mediaType string) File {
	sum := sha256.Sum256(content)
	return File{Content: content, MediaType: mediaType, Version: hex.EncodeToString(sum[:5])}
}

// Files returns the embedded files by name. The map must not be modified.
func Files() map[string]File { return files() }

var files = sync.OnceValue(func() map[string]File {
	// Not package mime, which takes its answers from the host.
	mediaTypes := map[string]string{
		".css": "text/css; charset=utf-8",
		".js":  "text/javascript; charset=utf-8",
		".svg": "image/svg+xml",
	}
	// Reading what is embedded does not fail.
	entries, _ := fs.ReadDir(embedded, ".")
	byName := make(map[string]File, len(entries))
	for _, entry := range entries {
		content, _ := embedded.ReadFile(entry.Name())
		byName[entry.Name()] = NewFile(content, mediaTypes[path.Ext(entry.Name())])
	}
	return byName
})
