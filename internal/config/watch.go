package config

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

// watchInterval is how often the file is read. Reading it sees through a
// swapped symlink or mount, which a watch on the file itself would miss.
const watchInterval = 500 * time.Millisecond

var errEmptied = errors.New("the file has no keys, so it may be half-written; " +
	"write a new file and rename it into place, or restart the portal to use the built-in catalog")

// A Watcher notices when the content of the configuration file changes.
type Watcher struct {
	path      string
	lookupEnv func(string) (string, bool)
	// isRequired is set once a file has been named or found. Its absence is
	// then an error, and not a return to the built-in catalog.
	isRequired bool
	// hasKeys is about the last file that was accepted.
	hasKeys bool
	seen    reading
	// buffer takes each reading, so that a file which stays the same makes no garbage.
	buffer []byte
}

// A reading is the file's content, or else the error, which is a change as any other.
type reading struct {
	content []byte
	err     error
}

func (r reading) equal(other reading) bool {
	return bytes.Equal(r.content, other.content) && fmt.Sprint(r.err) == fmt.Sprint(other.err)
}

// Watch is [Settings.LoadConfig], with a Watcher for every change from then on.
func (s *Settings) Watch(lookupEnv func(string) (string, bool)) (*Config, *Watcher, error) {
	w := &Watcher{path: cmp.Or(s.ConfigFile, DefaultFile), lookupEnv: lookupEnv, isRequired: s.ConfigFile != ""}
	config, err := w.load(w.read())
	return config, w, err
}

// Run loads the file when it has changed and at each signal, and hands reload
// the result, until ctx ends.
func (w *Watcher) Run(ctx context.Context, signals <-chan os.Signal, reload func(*Config, error)) {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	for last := w.seen; ; {
		select {
		case <-ctx.Done():
			return
		case <-signals:
			last = w.read()
			reload(w.load(last))
		case <-ticker.C:
			// The same content twice running is unlikely to be a file that is still being written.
			current := w.read()
			if current.equal(last) && !current.equal(w.seen) {
				reload(w.load(current))
			}
			last = current
		}
	}
}

func (w *Watcher) read() reading {
	var err error
	w.buffer, err = readFileInto(w.buffer, w.path, MaxFileSize)
	if (reading{w.buffer, err}).equal(w.seen) {
		return w.seen
	}
	return reading{bytes.Clone(w.buffer), err}
}

func (w *Watcher) load(file reading) (*Config, error) {
	w.seen = file
	if !w.isRequired && file.err != nil {
		// Lstat, so that a broken link is an error.
		if _, err := os.Lstat(w.path); errors.Is(err, fs.ErrNotExist) {
			return withoutFile(w.lookupEnv), nil
		}
	}
	w.isRequired = true
	if file.err != nil {
		return nil, fmt.Errorf("%s: %w", w.path, file.err)
	}
	config, hasKeys, err := decode(w.path, file.content, w.lookupEnv)
	if err != nil {
		return nil, err
	}
	if w.hasKeys && !hasKeys {
		return nil, fmt.Errorf("%s: %w", w.path, errEmptied)
	}
	w.hasKeys = hasKeys
	return config, nil
}
