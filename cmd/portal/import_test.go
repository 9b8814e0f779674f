package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// savedIncidents returns an incidents.json with this many, three updates each.
func savedIncidents(incidents int, body string) string {
	entries := make([]string, incidents)
	for i := range entries {
		at := func(minutes int) string {
			return time.Date(2020, 1, 1, 4*i, minutes, 0, 0, time.UTC).Format(time.RFC3339)
		}
		update := func(status string, minutes int) string {
			return fmt.Sprintf(`{"id": "u%dx%d", "status": %q, "body": %q, "created_at": %q, "affected_components":
				[{"code": "c%d", "old_status": "operational", "new_status": "partial_outage"}]}`, i, minutes, status, body, at(minutes), i%2)
		}
		entries[i] = fmt.Sprintf(`{"id": "i%d", "name": "Errors", "status": "resolved", "impact": "minor", "started_at": %q,
			"components": [{"id": "c%d", "name": "Region %[3]d"}], "incident_updates": [%s, %s, %s]}`,
			i, at(0), i%2, update("resolved", 40), update("identified", 10), update("investigating", 0))
	}
	return `{"page": {"id": "p", "name": "Acme", "time_zone": "Europe/Berlin"}, "incidents": [` + strings.Join(entries, ",") + "]}"
}

// importing gives the shell a portal.yaml that does not exist yet, and returns its path and a source's.
func (sh *shell) importing(content string) (configPath, source string) {
	sh.vars["PORTAL_CONFIG"] = filepath.Join(sh.t.TempDir(), "portal.yaml")
	return sh.vars["PORTAL_CONFIG"], writeFile(sh.t, filepath.Join(sh.t.TempDir(), "incidents.json"), content)
}

func checkHas(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestImportCanBeRepeated(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, sh *shell) {
		_, source := sh.importing(savedIncidents(1, "We are on it."))
		got := sh.succeeds("", "import", "statuspage", source)
		checkHas(t, got.stdout, "1 incident and 0 maintenance windows, with 3 updates: 1 added, 0 updated, 0 unchanged", "Wrote ", "latest 50")
		checkHas(t, got.stderr, "Read "+source, "Storing 1 of 1")
		checkHas(t, sh.succeeds("", "check").stdout, `"Acme", with 0 scopes, 1 component`)

		checkHas(t, sh.succeeds("", "import", "statuspage", source).stdout, "0 added, 0 updated, 1 unchanged", "None of the page's components is missing")

		writeFile(t, source, savedIncidents(2, "We are on it."))
		checkHas(t, sh.succeeds("", "import", "statuspage", source).stdout,
			"1 added, 0 updated, 1 unchanged", "lacks 1 of the page's 2 components: Region 1 (c1)", "- id: c1")
		checkHas(t, sh.succeeds("", "check").stdout, "1 component")
	})
}

func TestImportRedactsWhatThisPortalKnows(t *testing.T) {
	for body, want := range map[string]string{"Ask ada@acme.example.": "3 of 6", "It is wiki.acme.example.": "3 of 6", "See www.acme.example.": "0 of 6"} {
		sh := newShell(t)
		configPath, source := sh.importing(savedIncidents(1, body))
		writeFile(t, configPath, "redaction: {internalDomains: [wiki.acme.example]}")
		if strings.Contains(body, "@") {
			sh.succeeds(randomKey(), "user", "add", "ada@acme.example", "--role", "ADMIN")
		}
		checkHas(t, sh.succeeds("", "import", "statuspage", source).stdout, "Redaction changed "+want+" texts")
	}
}

func TestAFailedImportChangesNothing(t *testing.T) {
	good := savedIncidents(2, "We are on it.")
	sh := newShell(t)
	configPath, source := sh.importing(good[:len(good)-5])
	sh.fails("give a page's URL", "", "import", "statuspage")
	sh.fails("there is no file or folder", "", "import", "statuspage", source+".gone")
	sh.fails("nothing was imported: "+source+" is cut off", "", "import", "statuspage", source)
	if !isMissing(sh.vars["PORTAL_DATA"]) || !isMissing(configPath) {
		t.Error("a source that cannot be read left files behind")
	}

	writeFile(t, source, good)
	writeFile(t, configPath, "redaction: {internalDomain: [acme.example]}")
	sh.fails("unknown key", "", "import", "statuspage", source)
	got := sh.run(t.Context(), nil, "import", "statuspage", source, "--config", filepath.Join(configPath+".d", "portal.yaml"))
	checkHas(t, got.stderr, "portal: cannot write ")

	writeFile(t, configPath, "")
	checkHas(t, sh.succeeds("", "import", "statuspage", source).stdout, "2 added")
}

// BenchmarkImport takes 10,000 incidents from a file into a new SQLite database.
func BenchmarkImport(b *testing.B) {
	source := filepath.Join(b.TempDir(), "incidents.json")
	content := savedIncidents(10_000, "Some requests to the **API** are failing. We have found the cause, and are rolling out a fix.")
	if err := os.WriteFile(source, []byte(content), 0o600); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		var stderr strings.Builder
		folder := b.TempDir()
		args := []string{"import", "statuspage", source, "--data", folder, "--config", filepath.Join(folder, "portal.yaml")}
		if run(b.Context(), args, environment{stdout: io.Discard, stderr: &stderr, lookupEnv: new(shell).lookupEnv}) != 0 {
			b.Fatal(&stderr)
		}
	}
}
