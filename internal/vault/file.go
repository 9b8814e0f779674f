package vault

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A File keeps one value on disk, as sealed JSON. The seal also tells a file
// that is damaged, or is another installation's, from a good one.
type File[T any] struct {
	vault         *Vault
	path, purpose string
}

// NewFile returns the File at path. With an empty path, it keeps nothing.
func NewFile[T any](v *Vault, path, purpose string) *File[T] {
	return &File[T]{vault: v, path: path, purpose: purpose}
}

// Load returns the value that was last saved, or the zero value if there is none.
func (f *File[T]) Load() (T, error) {
	var none, value T
	content, err := os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return none, nil
	}
	if err == nil {
		content, err = f.vault.Open(f.purpose, content)
	}
	if err == nil {
		err = json.Unmarshal(content, &value)
	}
	if err != nil {
		return none, fmt.Errorf("read %s: %w", filepath.Base(f.path), err)
	}
	return value, nil
}

// Save replaces the value. After a crash, the file holds either the old one or the new.
func (f *File[T]) Save(value T) error {
	if f.path == "" {
		return nil
	}
	content, err := json.Marshal(value)
	if err == nil {
		err = Replace(f.path, writing(f.vault.Seal(f.purpose, content)))
	}
	if err != nil {
		return fmt.Errorf("save %s: %w", filepath.Base(f.path), err)
	}
	return nil
}

// RemoveSaved removes from a folder the files whose names end in ".saved", as
// those of a [File] do. With an empty path, it does nothing.
func RemoveSaved(folder string) error {
	if folder == "" {
		return nil
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".saved" {
			if err := os.Remove(filepath.Join(folder, entry.Name())); err != nil {
				return err
			}
		}
	}
	return syncFolder(folder)
}
