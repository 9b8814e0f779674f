package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/statusportal/portal/internal/config"
)

// A configTarget is the portal.yaml that an import writes, or leaves alone if it exists.
type configTarget struct {
	path   string
	exists bool
	// config is the file's, or else the default.
	config *config.Config
	// content has the imported components.
	content []byte
	// draft is where a new file waits for the database's commit.
	draft string
}

// findConfigTarget refuses a file that is not valid, as it says what redaction must hide.
func findConfigTarget(settings *config.Settings, env environment) (*configTarget, error) {
	target := &configTarget{path: cmp.Or(settings.ConfigFile, config.DefaultFile)}
	_, err := os.Lstat(target.path)
	if errors.Is(err, fs.ErrNotExist) {
		target.config = config.Default()
		return target, nil
	}
	target.exists = true
	target.config, err = config.Load(target.path, env.lookupEnv)
	return target, err
}

// prepare does all that can fail, so that little is left to go wrong once the incidents are stored.
func (t *configTarget) prepare(imported config.Draft) (err error) {
	if t.content, err = imported.Encode(); err != nil || t.exists {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(t.path), ".draft-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", t.path, errors.Unwrap(err))
	}
	t.draft = file.Name()
	_, err = file.Write(t.content)
	// A server under another account must be able to read it, and it holds no secret.
	return errors.Join(err, file.Chmod(0o644), file.Sync(), file.Close())
}

func (t *configTarget) commit() error {
	if t.exists {
		return nil
	}
	// Someone may have made the file while the incidents were being stored.
	if _, err := os.Lstat(t.path); err == nil {
		return fmt.Errorf("%s already exists, and was left as it is", t.path)
	}
	return os.Rename(t.draft, t.path)
}

// discard has nothing to remove after commit.
func (t *configTarget) discard() {
	if t.draft != "" {
		_ = os.Remove(t.draft)
	}
}
