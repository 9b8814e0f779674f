package e2e

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func wantEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantAnswer(t *testing.T, what string, got answer, code int, parts ...string) {
	t.Helper()
	if got.code != code {
		t.Errorf("%s is answered with %d, want %d:\n%.2000q", what, got.code, code, got.body)
		return
	}
	wantText(t, "the answer to "+what, got.body, parts...)
}

func wantText(t *testing.T, where, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%.2000q", where, part, text)
		}
	}
}

func wantNoText(t *testing.T, where, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if i := strings.Index(text, part); i >= 0 {
			t.Errorf("%s has %q:\n%.400q", where, part, text[max(i-200, 0):])
		}
	}
}
