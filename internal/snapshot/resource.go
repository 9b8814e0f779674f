package snapshot

import (
	"bytes"
	"encoding/base64"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/gzip"

	"github.com/statusportal/portal/internal/httpconn"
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
	status int
	etag   string
	plain  *encoding
	// gzipped compresses for the first who accepts it.
	gzipped func() *encoding
	// unchanged is a 304. A cache copies its header onto what it holds, in either encoding.
	unchanged *encoding
}

// An encoding is a body with the header that goes with it.
type encoding struct {
	header []field
	body   []byte
}

// A field has its canonical name. Its values are shared by every response, so they are replaced and never appended to.
type field struct {
	name   string
	values []string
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
	// net/http would drop it from a 304, but only after it has outgrown the header's map.
	unchanged.Del("Content-Type")
	r := &Resource{status: status, etag: etag, unchanged: newEncoding(unchanged, nil)}

	header.Set("Content-Length", strconv.Itoa(len(body)))
	r.plain = newEncoding(header, body)
	r.gzipped = sync.OnceValue(func() *encoding {
		compressed := compress(body)
		header.Set("Content-Encoding", "gzip")
		header.Set("Content-Length", strconv.Itoa(len(compressed)))
		return newEncoding(header, compressed)
	})
	return r
}

func newEncoding(header http.Header, body []byte) *encoding {
	e := &encoding{body: body, header: make([]field, 0, len(header))}
	for name, values := range header {
		e.header = append(e.header, field{name, values})
	}
	return e
}

// ServeHTTP sends the resource, or 304 to a client that has it.
func (r *Resource) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	status, chosen := r.status, r.plain
	switch {
	// A 503 never becomes a 304, which a client would read as "fine".
	case status == http.StatusOK && slices.ContainsFunc(request.Header["If-None-Match"], r.isIn):
		status, chosen = http.StatusNotModified, r.unchanged
	case slices.ContainsFunc(request.Header["Accept-Encoding"], acceptsGzip):
		chosen = r.gzipped()
	}

	header := w.Header()
	for _, field := range chosen.header {
		header[field.name] = field.values
	}
	w.WriteHeader(status)
	if len(chosen.body) > 0 && request.Method != http.MethodHead {
		httpconn.Expect(request, len(chosen.body))
		_, _ = w.Write(chosen.body) // A visitor who has left is nobody's error.
	}
}

// Size returns how many bytes its bodies take in memory, once it is compressed.
func (r *Resource) Size() int { return cap(r.plain.body) + cap(r.gzipped().body) }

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
func weakETag(content ...[]byte) string {
	sum := xxhash.New()
	for _, part := range content {
		_, _ = sum.Write(part) // It never fails.
	}
	return `W/"` + base64.RawURLEncoding.EncodeToString(sum.Sum(nil)) + `"`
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
