package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRedact(t *testing.T) {
	sh := newShell(t)
	sh.vars["PORTAL_CONFIG"] = writeFile(t, filepath.Join(t.TempDir(), "portal.yaml"), `
page: {title: "${BRAND}"}
gate: {exemptPaths: ["/hooks/${HOOK}"]}
redaction: {internalDomains: [corp.example]}
`)
	sh.vars["BRAND"], sh.vars["HOOK"] = "Acme Widgets", "marmalade"
	sh.vars["PORTAL_SECRET_KEY"] = "a key made of quite ordinary words"
	sh.vars["PORTAL_DATABASE_URL"] = "postgres://portal:tangerine@db.example/portal"

	long := strings.Repeat("All is well today.\n", 100_000)
	tests := []struct{ name, input, want string }{
		{"nothing", "", ""},
		{"no final newline", "Acme Widgets is up", "Acme Widgets is up"},
		{"final newline", "Acme Widgets\nis up\n", "Acme Widgets\nis up\n"},
		{"UTF-16", "\xff\xfeu\x00p\x00", "up"},
		{"variable's value", "tried marmalade twice\n", "tried [REDACTED] twice\n"},
		{"internal domain", "db1.corp.example is down\n", "[internal-host] is down\n"},
		{"secret key", "saw a key made of quite ordinary words there", "saw [REDACTED] there"},
		{"database password", "tried tangerine twice", "tried [REDACTED] twice"},
		{"megabytes", long, long},
	}
	for _, test := range tests {
		if got := sh.succeeds(test.input, "redact").stdout; got != test.want {
			t.Errorf("%s: got %.80q, want %.80q", test.name, got, test.want)
		}
	}
	sh.fails("larger than 64 MiB", strings.Repeat("x", maxRedactInput+1), "redact")
	if !isMissing(sh.vars["PORTAL_DATA"]) {
		t.Error("redact created the data folder")
	}
}

func TestRedactKnowsTheKeyInTheDataFolder(t *testing.T) {
	const key = "a key made of quite ordinary words"
	sh := newShell(t)
	if err := os.Mkdir(sh.vars["PORTAL_DATA"], 0o700); err != nil {
		t.Fatal(err)
	}
	writeFile(t, secretKeyPath(sh.vars["PORTAL_DATA"]), key+"\n")
	if got := sh.succeeds("saw "+key, "redact").stdout; got != "saw [REDACTED]" {
		t.Errorf("got %q", got)
	}
}
