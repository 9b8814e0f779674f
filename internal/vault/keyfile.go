package vault

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// LoadOrCreateKey returns the secret key in the file at path, and generates
// the file, with mode 0600, if there is none. Its folder must exist. Processes
// that start together all get the same key.
func LoadOrCreateKey(path string) (string, error) {
	path = filepath.Clean(path)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := createKeyFile(path); err != nil {
			return "", fmt.Errorf("create the secret key %s: %w", path, err)
		}
	}
	key, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("read the secret key: %w", err)
	}
	return strings.TrimSpace(string(key)), nil
}

// createKeyFile lets nobody read half a key, and keeps the key of whoever came first.
func createKeyFile(path string) error {
	err := Create(path, writing([]byte(rand.Text()+rand.Text()+"\n")))
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}
