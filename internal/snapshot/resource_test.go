package snapshot_test

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/snapshot"
)

const styleSheet = "body { margin: 0 }"

func newAsset() *snapshot.Asset { return snapshot.NewAsset([]byte(styleSheet), "text/css", "v1") }

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func serve(handler http.Handler, method, target string, header http.Header) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequest(method, target, nil), httptest.NewRecorder()
	request.Header = header
	handler.ServeHTTP(answer, request)
	return answer
}

func get(handler http.Handler) *httptest.ResponseRecorder {
	return serve(handler, http.MethodGet, "/", nil)
}

func etagOf(handler http.Handler) string { return get(handler).Header().Get("ETag") }

func TestGzipGoesOnlyToThoseWhoAcceptIt(t *testing.T) {
	for accepted, want := range map[string]bool{
		"": false, "br": false, "gzip;q=0": false, "br;q=1, gzip; q=0.000": false,
		"gzip": true, "br, GZIP": true, "gzip;q=0.5, br": true,
	} {
		t.Run(accepted, func(t *testing.T) {
			answer := serve(newAsset(), http.MethodGet, "/", http.Header{"Accept-Encoding": {accepted}})
			header := answer.Header()
			if (header.Get("Content-Encoding") == "gzip") != want || header.Get("Content-Length") != strconv.Itoa(answer.Body.Len()) {
				t.Fatalf("%d bytes with %v", answer.Body.Len(), header)
			}
			var body io.Reader = answer.Body
			if want {
				var err error
				body, err = gzip.NewReader(body)
				must(t, err)
			}
			if got, err := io.ReadAll(body); err != nil || string(got) != styleSheet {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}

func TestAKnownETagGetsA304(t *testing.T) {
	etag := etagOf(newAsset())
	for known, want := range map[string]int{
		etag: 304, strings.TrimPrefix(etag, "W/"): 304, `"other", ` + etag: 304, "*": 304,
		"": 200, `W/"other"`: 200, strings.TrimSuffix(etag, `"`) + `x"`: 200,
	} {
		if got := serve(newAsset(), http.MethodGet, "/", http.Header{"If-None-Match": {known}}).Code; got != want {
			t.Errorf("If-None-Match: %s gets %d, want %d", known, got, want)
		}
	}
}

func TestA304DescribesNoBody(t *testing.T) {
	answer := serve(newAsset(), http.MethodGet, "/", http.Header{"If-None-Match": {"*"}, "Accept-Encoding": {"gzip"}})
	header := answer.Header()
	if answer.Body.Len() != 0 || header.Get("Content-Encoding") != "" || header.Get("Content-Length") != "" ||
		header.Get("ETag") == "" || header.Get("Cache-Control") == "" || header.Get("Vary") == "" {
		t.Errorf("%d bytes with %v", answer.Body.Len(), header)
	}
}

func TestHeadHasTheLengthAndNoBody(t *testing.T) {
	answer := serve(newAsset(), http.MethodHead, "/", nil)
	if answer.Body.Len() != 0 || answer.Header().Get("Content-Length") != strconv.Itoa(len(styleSheet)) {
		t.Errorf("%d bytes with %v", answer.Body.Len(), answer.Header())
	}
}

func TestAnAssetIsImmutableOnlyUnderItsVersion(t *testing.T) {
	for target, want := range map[string]bool{"/?v1": true, "/?v2": false, "/": false} {
		if cache := serve(newAsset(), http.MethodGet, target, nil).Header().Get("Cache-Control"); strings.Contains(cache, "immutable") != want {
			t.Errorf("%s has Cache-Control: %s", target, cache)
		}
	}
}
