package statuspage

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// maxFileSize is room for about 70,000 incidents.
const maxFileSize = 256 << 20

var startsAsJSON = regexp.MustCompile(`^\s*\{\s*"`)

func (s *Source) readPath(ctx context.Context, root string) error {
	info, err := os.Stat(root)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("there is no file or folder %s; a page's URL starts with https://", root)
	case err != nil:
		return err
	case !info.IsDir():
		return s.readFile(root, true)
	}
	// A copy of /api/v2/ has folders too.
	return fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(root, name)
		isHidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			return fmt.Errorf("%s: %w", root, err)
		case isHidden && entry.IsDir():
			return fs.SkipDir
		case isHidden || entry.IsDir():
			return nil
		}
		if target, err := os.Stat(path); err == nil && !target.Mode().IsRegular() {
			s.progress("Skipped " + path + ", which is not a file")
			return nil
		}
		return s.readFile(path, strings.EqualFold(filepath.Ext(name), ".json"))
	})
}

// readFile skips a file that does not start as an answer does, unless it must be one.
func (s *Source) readFile(path string, mustBeAnswer bool) error {
	file, err := os.Open(path) //nolint:gosec // The operator chooses the file.
	if err != nil {
		return err
	}
	defer file.Close()

	text := bufio.NewReader(asUTF8(file))
	if start, _ := text.Peek(text.Size()); !mustBeAnswer && !startsAsJSON.Match(start) {
		s.progress("Skipped " + path + ", which is not JSON")
		return nil
	}
	doc, err := decode(text, maxFileSize)
	if err == nil {
		err = s.add(path, doc)
	}
	if err != nil {
		return fmt.Errorf("%s %w", path, err)
	}
	return nil
}
