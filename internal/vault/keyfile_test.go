package vault_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/statusportal/portal/internal/vault"
)

func TestAllWhoStartTogetherGetOnePrivateKey(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "secret.key")
	keys := make([]string, 16)
	var starts sync.WaitGroup
	for i := range keys {
		starts.Go(func() {
			var err error
			if keys[i], err = vault.LoadOrCreateKey(path); err != nil {
				t.Error(err)
			}
		})
	}
	starts.Wait()

	if distinct := slices.Compact(keys); len(distinct) != 1 {
		t.Errorf("got %d keys, want one", len(distinct))
	}
	if _, err := vault.New(keys[0]); err != nil {
		t.Errorf("the generated key is refused: %v", err)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("Stat() = %v, %v, want mode 0600", info, err)
	}
	if files, err := os.ReadDir(folder); err != nil || len(files) != 1 {
		t.Errorf("the folder holds %v, %v, want the key alone", files, err)
	}
}

func TestAnExistingKeyIsKept(t *testing.T) {
	path, want := filepath.Join(t.TempDir(), "secret.key"), randomKey()
	if err := os.WriteFile(path, []byte(want+"\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := vault.LoadOrCreateKey(path); err != nil || got != want {
		t.Errorf("LoadOrCreateKey() = %q, %v, want %q", got, err, want)
	}
}

func TestAMissingFolderIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "secret.key")
	if _, err := vault.LoadOrCreateKey(path); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("LoadOrCreateKey() = %v, want an error that names the file", err)
	}
}
