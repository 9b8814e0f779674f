package snapshot

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
)

// How long others may keep a resource.
const (
	// cacheBriefly is for routes that can answer 503, which stale-if-error would hide.
	cacheBriefly = "public, max-age=5"
	// cacheThroughErrors lets a CDN keep a route that is always 200 up while the portal is down.
	cacheThroughErrors = cacheBriefly + ", stale-if-error=86400"
	cacheForever       = "public, max-age=31536000, immutable"
)

// A Resource is a public answer whose bytes and headers are ready to send.
type Resource struct {
	status         int
	etag           string
	plain, gzipped encoding
	// unchanged is the header of a 304. A cache copies it onto what it holds, in either encoding.
	unchanged http.Header
}

// An encoding is a body with the headers that go with it. Its header values
// are shared by every response, so they are replaced and never appended to.
type encoding struct {
	header http.Header
	body   []byte
}

// newResource returns a resource with this header and the ones that all public answers have.
func newResource(status int, etag string, header http.Header, body []byte) *Resource {
	header.Set("Etag", etag)
	header.Set("Vary", "Accept-Encoding")
	if strings.HasPrefix(header.Get("Cache-Control"), cacheBriefly) {
		// nginx keeps a copy until the end of its last second, which would make five into six.
		header.Set("X-Accel-Expires", "4")
	}
	unchanged := header.Clone()
	header.Set("Content-Length", strconv.Itoa(len(body)))
	plain := encoding{header: header, body: body}

	gzipped := encoding{header: header.Clone(), body: compress(body)}
	gzipped.header.Set("Content-Encoding", "gzip")
	gzipped.header.Set("Content-Length", strconv.Itoa(len(gzipped.body)))
	return &Resource{status: status, etag: etag, plain: plain, gzipped: gzipped, unchanged: unchanged}
}

// ServeHTTP sends the resource, or 304 to a client that has it.
func (r *Resource) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	// A 503 never becomes a 304, which a client would read as "fine".
	if r.status == http.StatusOK && r.isIn(request.Header.Get("If-None-Match")) {
		maps.Copy(w.Header(), r.unchanged)
		w.WriteHeader(http.StatusNotModified)
		return
	}

	chosen := &r.plain
	if acceptsGzip(request.Header.Get("Accept-Encoding")) {
		chosen = &r.gzipped
	}
	maps.Copy(w.Header(), chosen.header)
	w.WriteHeader(r.status)
	if request.Method != http.MethodHead {
		_, _ = w.Write(chosen.body) // A visitor who has left is nobody's error.
	}
}

// Size returns how many bytes its bodies take in memory.
func (r *Resource) Size() int { return cap(r.plain.body) + cap(r.gzipped.body) }

func (r *Resource) isIn(etags string) bool {
	return etags == "*" || strings.Contains(etags, strings.TrimPrefix(r.etag, "W/"))
}

func acceptsGzip(accepted string) bool {
	for choice := range strings.SplitSeq(accepted, ",") {
		coding, weight, weighted := strings.Cut(choice, ";")
		if strings.EqualFold(strings.TrimSpace(coding), "gzip") {
			return !weighted || strings.ContainsAny(weight, "123456789")
		}
	}
	return false
}

// weakETag is the same on every replica that has the same content.
func weakETag(content []byte) string {
	sum := sha256.Sum256(content)
	return `W/"` + base64.RawURLEncoding.EncodeToString(sum[:12]) + `"`
}

// compressors are reused, as each takes about a megabyte to set up.
var compressors = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

func compress(body []byte) []byte {
	compressor := compressors.Get().(*gzip.Writer)
	defer compressors.Put(compressor)

	// Writing to memory does not fail.
	var compressed bytes.Buffer
	compressor.Reset(&compressed)
	_, _ = compressor.Write(body)
	_ = compressor.Close()
	return compressed.Bytes()
}
