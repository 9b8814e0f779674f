package config_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/statusportal/portal/internal/config"
)

// vars stands in for the environment or for the flags.
type vars map[string]string

func (v vars) lookup(name string) (string, bool) {
	value, ok := v[name]
	return value, ok
}

func writeFile(t *testing.T, folder, name, content string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t *testing.T, content string, env vars) (*config.Config, error) {
	t.Helper()
	return config.Load(writeFile(t, t.TempDir(), "portal.yaml", content), env.lookup)
}

func mustLoad(t *testing.T, content string, env vars) *config.Config {
	t.Helper()
	loaded, err := load(t, content, env)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}
