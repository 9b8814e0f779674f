package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// readFile reads a file of up to limit bytes. Its errors leave out the path,
// which may be a variable's value.
func readFile(path string, limit int64) ([]byte, error) { return readFileInto(nil, path, limit) }

// readFileInto is readFile that overwrites a buffer, if that is large enough.
func readFileInto(buffer []byte, path string, limit int64) ([]byte, error) {
	file, err := os.Open(path) //nolint:gosec // The operator chooses the file.
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()

	content := bytes.NewBuffer(buffer[:0])
	if _, err := content.ReadFrom(io.LimitReader(file, limit+1)); err != nil {
		return nil, withoutPath(err)
	}
	if int64(content.Len()) > limit {
		return nil, fmt.Errorf("the file is larger than %d KiB", limit>>10)
	}
	return content.Bytes(), nil
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
