package client_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/statusportal/portal/client"
)

const (
	apiToken = "not-a-real-token"
	apiView  = `{"state":"maintenance","generatedAt":"2030-01-01T12:00:00Z","pausedScopes":[],"capabilities":{}}`
)

// An apiMock gives its answers in turn, and the last one from then on.
type apiMock struct {
	url string

	mu   sync.Mutex
	seen []*http.Request
}

func apiServe(t *testing.T, answers ...http.HandlerFunc) (*client.Client, *apiMock) {
	t.Helper()
	mock := new(apiMock)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mock.mu.Lock()
		answer := answers[min(len(mock.seen), len(answers)-1)]
		mock.seen = append(mock.seen, r)
		mock.mu.Unlock()
		answer(w, r)
	}))
	t.Cleanup(server.Close)
	mock.url = server.URL
	api, err := client.New(server.URL+"/ops/", apiToken, client.WithRetries(2, 0), client.WithAPIHTTPClient(server.Client()))
	if err != nil {
		t.Fatal(err)
	}
	return api, mock
}

func (m *apiMock) requests() []*http.Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.seen)
}

func apiAnswer(code int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

func apiHangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func apiPause(ctx context.Context, api *client.Client) error {
	_, err := api.Pause(ctx, client.PauseRequest{Scope: "all", Reason: "Checking"})
	return err
}

func TestAPIRetriesAWriteUnderOneKey(t *testing.T) {
	api, mock := apiServe(t, apiHangUp, apiAnswer(503, ""), apiAnswer(200, apiView))
	if err := errors.Join(apiPause(t.Context(), api), apiPause(t.Context(), api)); err != nil {
		t.Fatal(err)
	}
	var keys []string
	for _, request := range mock.requests() {
		keys = append(keys, request.Header.Get("Idempotency-Key"))
		if request.URL.Path != "/ops/api/v1/pause-control/activate" || request.Header.Get("Authorization") != "Bearer "+apiToken {
			t.Errorf("got %s with %v", request.URL, request.Header)
		}
	}
	if len(keys) != 4 || keys[0] == "" || keys[1] != keys[0] || keys[2] != keys[0] || keys[3] == keys[0] {
		t.Errorf("keys = %q, want one three times and then another", keys)
	}
}

func TestAPIFailedWrites(t *testing.T) {
	tests := map[string]struct {
		answer   http.HandlerFunc
		want     error
		attempts int
		inDoubt  bool
	}{
		"a bad token":       {apiAnswer(401, ""), client.ErrUnauthenticated, 1, false},
		"a low role":        {apiAnswer(403, ""), client.ErrForbidden, 1, false},
		"a bad field":       {apiAnswer(422, "{}"), client.ErrInvalid, 1, false},
		"a proxy's page":    {apiAnswer(502, "<html>"), client.ErrUnavailable, 3, true},
		"a view with a 503": {apiAnswer(503, apiView), client.ErrUnavailable, 3, true},
		"another site":      {apiAnswer(200, "<html>"), client.ErrBadAnswer, 1, true},
		"an empty object":   {apiAnswer(200, "{}"), client.ErrBadAnswer, 1, true},
		"part of a status":  {apiAnswer(200, `{"state":"paused","generatedAt":"2030-01-01T12:00:00Z"}`), client.ErrBadAnswer, 1, true},
		"no content":        {apiAnswer(204, ""), client.ErrBadAnswer, 1, true},
		"too much":          {apiAnswer(200, apiView+strings.Repeat(" ", 32<<20)), client.ErrBadAnswer, 1, true},
		"a cut answer":      {apiAnswer(200, "{", "Content-Length", "9"), io.ErrUnexpectedEOF, 3, true},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			api, mock := apiServe(t, test.answer)
			err := apiPause(t.Context(), api)
			if !errors.Is(err, test.want) || errors.Is(err, client.ErrUnconfirmed) != test.inDoubt || len(mock.requests()) != test.attempts {
				t.Errorf("got %v after %d attempts", err, len(mock.requests()))
			}
		})
	}
}

func TestAPIFollowsNoRedirect(t *testing.T) {
	_, elsewhere := apiServe(t, apiAnswer(200, apiView))
	for _, code := range []int{301, 302, 307, 308} {
		api, _ := apiServe(t, apiAnswer(code, "", "Location", elsewhere.url))
		problem, ok := errors.AsType[*client.Problem](apiPause(t.Context(), api))
		if !ok || problem.Status != code || !strings.Contains(problem.Detail, elsewhere.url) || len(elsewhere.requests()) > 0 {
			t.Errorf("%d gave %v, and %d requests elsewhere", code, problem, len(elsewhere.requests()))
		}
	}
}

func TestAPIStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	api, mock := apiServe(t, func(w http.ResponseWriter, _ *http.Request) {
		cancel()
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	if err := apiPause(ctx, api); !errors.Is(err, context.Canceled) || len(mock.requests()) != 1 {
		t.Errorf("got %v after %d attempts", err, len(mock.requests()))
	}
}

func TestAPINowIsThePortalsTime(t *testing.T) {
	for date, second := range map[string]int{"Tue, 01 Jan 2030 12:00:25 GMT": 25, "soon": 0} {
		api, _ := apiServe(t, apiAnswer(200, apiView, "Date", date))
		if now, err := api.Now(t.Context()); err != nil || !now.Equal(time.Date(2030, 1, 1, 12, 0, second, 0, time.UTC)) {
			t.Errorf("with Date %q: %v, %v", date, now, err)
		}
	}
}

func TestAPINeverShowsASecret(t *testing.T) {
	for url, token := range map[string]string{
		"secret":                          "",
		"ftp://secret.example":            "",
		"https://ada:secret@a.example":    "",
		"https://a.example/?token=secret": "",
		"https://a.example":               "Bearer secret",
	} {
		if _, err := client.New(url, token); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("New(%q, %q) gave %v", url, token, err)
		}
	}
	api, _ := apiServe(t, apiHangUp)
	if printed := fmt.Sprintf("%+v", api); strings.Contains(printed, apiToken) {
		t.Errorf("a client prints as %s", printed)
	}
}
