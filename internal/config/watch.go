package config

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"time"
)

// watchInterval is how often the file is read. Reading it sees through a
// swapped symlink or mount, which a watch on the file itself would miss.
const watchInterval = 500 * time.Millisecond

// A Watcher notices when the content of the configuration file changes.
type Watcher struct {
	settings  Settings
	lookupEnv func(string) (string, bool)
	seen      []byte
}

// Watch is [Settings.LoadConfig], with a Watcher for every change from then on.
func (s *Settings) Watch(lookupEnv func(string) (string, bool)) (*Config, *Watcher, error) {
	w := &Watcher{settings: *s, lookupEnv: lookupEnv}
	w.seen = w.read()
	config, err := w.load()
	return config, w, err
}

func (w *Watcher) load() (*Config, error) {
	// Once there has been a file, its absence is an error and not a return to the built-in catalog.
	if _, err := os.Lstat(w.path()); err == nil {
		w.settings.ConfigFile = w.path()
	}
	return w.settings.LoadConfig(w.lookupEnv)
}

func (w *Watcher) path() string { return cmp.Or(w.settings.ConfigFile, DefaultFile) }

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
			reload(w.load())
		case <-ticker.C:
			// The same content twice running is not a file that is still being written.
			current := w.read()
			if bytes.Equal(current, last) && !bytes.Equal(current, w.seen) {
				w.seen = current
				reload(w.load())
			}
			last = current
		}
	}
}

// read returns the file's content, or else the error, which is a change as any other.
func (w *Watcher) read() []byte {
	content, err := readFile(w.path(), MaxFileSize)
	if err != nil {
		return []byte(err.Error())
	}
	return content
}
