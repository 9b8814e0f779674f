package redact_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/statusportal/portal/domain/redact"
)

func textOf(raw string) redact.Text { return redact.New(redact.Known{}).Redact(raw) }

func TestOr(t *testing.T) {
	const fallback = "Paused"
	for raw, want := range map[string]string{
		"":                       fallback,
		" \n":                    fallback,
		"<b></b>":                fallback,
		"10.0.0.1: (redis://x).": fallback,
		"DB_URL=x — …":           fallback,
		"10.0.0.1 down":          host + " down",
		"503":                    "503",
		"障害":                     "障害",
		"localhost 🔥":            host + " 🔥",
		"‼️":                     "‼️",
	} {
		if got := textOf(raw).Or(fallback); got != want {
			t.Errorf("Or of %q = %q, want %q", raw, got, want)
		}
	}
}

func TestShorten(t *testing.T) {
	for _, tt := range []struct {
		raw      string
		maxRunes int
		want     string
	}{
		{"short", 5, "short"},
		{"longer", 5, "long…"},
		{"障害が発生", 3, "障害…"},
		{"one two", 5, "one…"},
		{"a localhost b", 10, "a…"},
		{"a localhost bc", 18, "a " + host + "…"},
		{"a [bracketed] b", 6, "a [br…"},
		{"text", 1, "…"},
		{"text", 0, ""},
		{"text", -1, ""},
	} {
		if got := textOf(tt.raw).Shorten(tt.maxRunes).String(); got != tt.want {
			t.Errorf("Shorten(%d) of %q = %q, want %q", tt.maxRunes, tt.raw, got, tt.want)
		}
	}
}

func TestDecodingRedacts(t *testing.T) {
	var text redact.Text
	if err := json.Unmarshal([]byte(`"Lost 10.0.0.1"`), &text); err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(text)
	if want := `"Lost ` + host + `"`; err != nil || string(encoded) != want {
		t.Errorf("Marshal = %s, %v; want %s", encoded, err, want)
	}
}

func TestScanReadsWhatValueStored(t *testing.T) {
	text := textOf("Lost 10.0.0.1")
	stored, err := text.Value()
	if err != nil {
		t.Fatal(err)
	}
	var scanned redact.Text
	if err := scanned.Scan(stored); err != nil || scanned != text || scanned.IsZero() {
		t.Errorf("Scan gave %q, %v; want %q", scanned, err, text)
	}
	if err := scanned.Scan(7); err == nil {
		t.Error("Scan took a number")
	}
}

func TestPreview(t *testing.T) {
	for _, tt := range []struct {
		raw     string
		parts   []redact.Part
		dropped bool
	}{
		{raw: ""},
		{raw: "All [is] well", parts: []redact.Part{{Text: "All [is] well"}}},
		{raw: "<b>Down</b>", parts: []redact.Part{{Text: "Down"}}, dropped: true},
		{raw: "boom\n    at run (/app/a.js:1:2)", parts: []redact.Part{{Text: "boom"}}, dropped: true},
		{raw: "localhost has password=x", parts: []redact.Part{
			{Text: host, Removed: true}, {Text: " has password="}, {Text: hidden, Removed: true},
		}},
	} {
		got := redact.New(redact.Known{}).Preview(tt.raw)
		if diff := cmp.Diff(tt.parts, got.Parts); diff != "" || got.Dropped != tt.dropped {
			t.Errorf("Preview(%q): Dropped = %t, parts (-want +got):\n%s", tt.raw, got.Dropped, diff)
		}
	}
}
