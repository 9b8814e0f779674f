package config_test

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/config"
)

func mustLoadSettings(t *testing.T, flags, env vars) *config.Settings {
	t.Helper()
	settings, err := config.LoadSettings(flags.lookup, env.lookup)
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

func TestFlagsWinOverVariablesOverDefaults(t *testing.T) {
	got := mustLoadSettings(t,
		vars{"listen": ":1"},
		vars{"PORTAL_LISTEN": "nonsense", "PORTAL_LOG_LEVEL": " WARN ", "PORTAL_DATA": ""})
	if want := (config.Settings{Listen: ":1", DataDir: "./data", LogLevel: slog.LevelWarn}); *got != want {
		t.Errorf("got %+v, want %+v", *got, want)
	}
}

func TestSecretsComeFromFilesAndStayHidden(t *testing.T) {
	key, password, folder := rand.Text()+rand.Text(), rand.Text(), t.TempDir()
	database := "postgresql://portal:" + password + "%2F@db.example/portal"
	settings := mustLoadSettings(t, nil, vars{
		"PORTAL_SECRET_KEY_FILE":   writeFile(t, folder, "key", key+"\r\n"),
		"PORTAL_DATABASE_URL_FILE": writeFile(t, folder, "url", database+"\n"),
	})
	if settings.SecretKey.Reveal() != key || settings.DatabaseURL.Reveal() != database {
		t.Error("the secrets are not those in the files")
	}

	var shown bytes.Buffer
	fmt.Fprintf(&shown, "%v %+v %#v", settings, *settings, struct{ hidden config.Settings }{*settings})
	slog.New(slog.NewTextHandler(&shown, nil)).Info("", "key", settings.SecretKey, "all", settings)
	if err := json.NewEncoder(&shown).Encode(settings); err != nil {
		t.Fatal(err)
	}
	if text := shown.String(); strings.Contains(text, key) || strings.Contains(text, password) {
		t.Errorf("a secret shows in %s", text)
	}

	known := settings.Known(mustLoad(t, `gate: {exemptPaths: ["/${HOOK}"]}`, vars{"HOOK": "unguessable"}))
	for _, want := range []string{key, password + "/", password + "%2F", "unguessable", "HOOK", "PORTAL_SECRET_KEY"} {
		if !slices.Contains(slices.Concat(known.Secrets, known.VariableNames), want) {
			t.Errorf("%s is not known", want)
		}
	}
}

func TestBadSettings(t *testing.T) {
	empty := writeFile(t, t.TempDir(), "empty", "\n")
	tests := []struct {
		flags, env vars
		want       string
	}{
		{env: vars{"PORTAL_LISTEN": "8080"}, want: "PORTAL_LISTEN must be a host and port"},
		{flags: vars{"listen": ":65536"}, want: "--listen must be a host and port"},
		{flags: vars{"data": ""}, want: "--data must not be empty"},
		{env: vars{"PORTAL_LISTEN": "x", "PORTAL_LOG_LEVEL": "loud"}, want: "\nPORTAL_LOG_LEVEL must be debug, info, warn or error"},
		{env: vars{"PORTAL_BASE_URL": "status.example"}, want: "must be an http or https URL"},
		{env: vars{"PORTAL_BASE_URL": "https://a.example:99999"}, want: "must be an http or https URL"},
		{env: vars{"PORTAL_BASE_URL": "https://me:hush@a.example"}, want: "must not have a user name"},
		{env: vars{"PORTAL_BASE_URL": "https://a.example/?"}, want: "query"},
		{env: vars{"PORTAL_BASE_URL": "https://a.example/a/../b"}, want: "plain path"},
		{env: vars{"PORTAL_BASE_URL": "https://a.example/:id"}, want: "plain path"},
		{env: vars{"PORTAL_SECRET_KEY": "hush"}, want: "at least 32 characters"},
		{env: vars{"PORTAL_SECRET_KEY": "hush", "PORTAL_SECRET_KEY_FILE": empty}, want: "are both set"},
		{env: vars{"PORTAL_SECRET_KEY_FILE": empty}, want: "the file is empty"},
		{env: vars{"PORTAL_SECRET_KEY_FILE": empty + "hush"}, want: "PORTAL_SECRET_KEY_FILE cannot be read"},
		{env: vars{"PORTAL_DATABASE_URL": "mysql://me:hush@db.example"}, want: "must start with postgres://"},
		{env: vars{"PORTAL_DATABASE_URL": "postgres://me:hush%@db.example"}, want: "percent-encoded"},
		{env: vars{"PORTAL_DATABASE_URL": "postgres://me:12/hush@db.example"}, want: "percent-encoded"},
		{env: vars{"PORTAL_DATABASE_URL": "postgres://me:hush@db.example"}, want: "PORTAL_SECRET_KEY is required"},
	}
	for _, test := range tests {
		_, err := config.LoadSettings(test.flags.lookup, test.env.lookup)
		if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%v %v: error = %v, want %q and no secret", test.flags, test.env, err, test.want)
		}
	}
}

func TestPublicURL(t *testing.T) {
	tests := []struct{ listen, base, want string }{
		{listen: "127.0.0.1:0", want: "http://127.0.0.1:4321"},
		{listen: "[::1]:0", want: "http://[::1]:4321"},
		{listen: "status.example:4321", want: "http://status.example:4321"},
		{listen: ":4321", want: "http://localhost:4321"},
		{listen: "0.0.0.0:0", want: "http://localhost:4321"},
		{listen: "[::]:0", want: "http://localhost:4321"},
		{base: "HTTPS://Example.test:443/ops/Status/", want: "https://example.test/ops/Status"},
		{base: "http://example.test:8080/", want: "http://example.test:8080"},
	}
	for _, test := range tests {
		settings := mustLoadSettings(t, nil, vars{"PORTAL_LISTEN": test.listen, "PORTAL_BASE_URL": test.base})
		if got := settings.PublicURL(&net.TCPAddr{Port: 4321}).String(); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestOnlyTheDefaultFileIsOptional(t *testing.T) {
	t.Chdir(t.TempDir())
	unnamed, named := mustLoadSettings(t, nil, nil), mustLoadSettings(t, nil, vars{"PORTAL_CONFIG": config.DefaultFile})
	if loaded, err := unnamed.LoadConfig(nil); err != nil || diff(config.Default(), loaded) != "" {
		t.Errorf("without a file: %v, %v", loaded, err)
	}
	if _, err := named.LoadConfig(nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("with a named file missing: %v", err)
	}
	writeFile(t, ".", config.DefaultFile, "page: {title: Here}")
	if loaded, err := unnamed.LoadConfig(nil); err != nil || loaded.Page.Title != "Here" {
		t.Errorf("with a file: %v, %v", loaded, err)
	}
}
