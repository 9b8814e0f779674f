package vault

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// Replace makes path a file of mode 0600 with what write writes. After a failure
// or a crash, path is either as it was or complete.
func Replace(path string, write func(io.Writer) error) error {
	return writeDurably(path, write, os.Rename)
}

// Create is [Replace] that fails with [fs.ErrExist] rather than replace anything.
func Create(path string, write func(io.Writer) error) error {
	return writeDurably(path, write, placeNew)
}

// placeNew links, which unlike a rename never replaces the file of whoever came first.
func placeNew(draft, path string) error {
	err := os.Link(draft, path)
	if _, statErr := os.Lstat(path); err != nil && errors.Is(statErr, fs.ErrNotExist) {
		return os.Rename(draft, path) // Not every file system has links.
	}
	return err
}

// writeDurably has place give a finished draft the name path.
func writeDurably(path string, write func(io.Writer) error, place func(draft, path string) error) error {
	folder := filepath.Dir(path)
	draft, err := os.CreateTemp(folder, ".draft-*")
	if err != nil {
		return withoutDraftName(err)
	}
	// After a rename there is nothing left to remove.
	defer func() { _ = os.Remove(draft.Name()) }()

	if err = write(draftWriter{draft}); err == nil {
		err = withoutDraftName(draft.Sync())
	}
	if err := errors.Join(err, withoutDraftName(draft.Close())); err != nil {
		return err
	}
	if err := place(draft.Name(), path); err != nil {
		return err
	}
	return syncFolder(folder)
}

// A draftWriter keeps the draft's name, which means nothing to anyone, out of its errors.
type draftWriter struct{ file *os.File }

func (w draftWriter) Write(content []byte) (int, error) {
	n, err := w.file.Write(content)
	return n, withoutDraftName(err)
}

func withoutDraftName(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return &fs.PathError{Op: "write in the folder", Path: filepath.Dir(failed.Path), Err: failed.Err}
	}
	return err
}

// Probe returns why a small file cannot be stored in a folder; nil if it can.
func Probe(folder string) error {
	// SQLite needs this much for the index of its log alone.
	const size = 64 << 10
	return writeDurably(filepath.Join(folder, "probe"), writing(make([]byte, size)), func(_, _ string) error { return nil })
}

func writing(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}

// syncFolder makes a new name in the folder survive a power cut.
func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil // It cannot sync a folder.
	}
	folder, err := os.Open(filepath.Clean(path))
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
