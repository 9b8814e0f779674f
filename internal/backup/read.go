package backup

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/statusportal/portal/internal/store"
)

// A File is a backup that is being read, once and from start to end.
type File struct {
	Header

	lines *bufio.Scanner
	// line is the next to be taken, and nil at the end. Its number counts from 1.
	line   []byte
	number int
	// sum and counts are of the lines that have been taken.
	sum    hash.Hash
	counts Counts
}

// Open reads the header of a backup. Whether the rest is whole shows only in [File.Restore].
func Open(in io.Reader) (*File, error) {
	unpacked, err := gzip.NewReader(in)
	if isUnreadable(err) {
		return nil, err
	} else if err != nil {
		return nil, ErrNoBackup
	}
	f := &File{lines: bufio.NewScanner(unpacked), sum: sha256.New(), counts: make(Counts)}
	f.lines.Buffer(make([]byte, 64<<10), maxLine)
	if err := f.advance(); err != nil {
		return nil, err
	}
	// Of a later format, only the name and the version need be understood.
	if err := json.Unmarshal(f.line, &f.Header); f.Format != formatName || (err != nil && f.Version <= formatVersion) {
		return nil, ErrNoBackup
	}
	known, err := store.LatestSchema()
	switch {
	case err != nil:
		return nil, err
	case f.Version > formatVersion:
		return nil, fmt.Errorf("%w: its format is version %d, and this binary knows up to %d", ErrNewer, f.Version, formatVersion)
	case f.Schema > known:
		return nil, fmt.Errorf("%w: its schema is version %d, and this binary knows up to %d", ErrNewer, f.Schema, known)
	case f.Schema < 1:
		return nil, f.damaged("it names no schema")
	}
	return f, f.advance()
}

// isUnreadable reports an error that says nothing of what the file holds.
func isUnreadable(err error) bool {
	_, is := errors.AsType[*fs.PathError](err)
	return is
}

func (f *File) advance() error {
	if f.line != nil {
		f.sum.Write(f.line)
		f.sum.Write([]byte{'\n'})
	}
	f.line = nil
	f.number++
	if f.lines.Scan() {
		f.line = f.lines.Bytes()
	}
	err := f.lines.Err()
	if err == nil || isUnreadable(err) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrDamaged, err)
}

// damaged never quotes the line, which may hold an address.
func (f *File) damaged(cause string) error {
	return fmt.Errorf("%w: at line %d, %s", ErrDamaged, f.number, cause)
}

// begin takes the heading of a table.
func (f *File) begin(table store.Table) (lastID int64, err error) {
	var found heading
	if json.Unmarshal(f.line, &found) != nil || found.Table != table.Name || !slices.Equal(found.Columns, table.Columns) {
		return 0, f.damaged("the table " + table.Name + " should begin")
	}
	f.counts[table.Name] = 0
	return found.LastID, f.advance()
}

// row takes the next row of a table, or returns nil after the last.
func (f *File) row(table store.Table) (row []any, err error) {
	if !bytes.HasPrefix(f.line, []byte("[")) {
		return nil, nil
	}
	values := json.NewDecoder(bytes.NewReader(f.line))
	values.UseNumber()
	if values.Decode(&row) != nil || len(row) != len(table.Columns) {
		return nil, f.damaged("a row of " + table.Name + " is malformed")
	}
	for i, value := range row {
		var fits bool
		if row[i], fits = decode(table.Kinds[i], value); !fits {
			return nil, f.damaged(table.Name + "." + table.Columns[i] + " has a value of the wrong type")
		}
	}
	f.counts[table.Name]++
	return row, f.advance()
}

// decode gives a value of JSON the type of its column.
func decode(kind store.ColumnKind, value any) (_ any, fits bool) {
	switch typed := value.(type) {
	case bool:
		return value, kind == store.BooleanColumn
	case json.Number:
		if kind == store.RealColumn {
			number, err := typed.Float64()
			return number, err == nil
		}
		number, err := typed.Int64()
		return number, err == nil && kind == store.IntegerColumn
	case string:
		switch kind {
		case store.TimeColumn:
			at, err := time.Parse(time.RFC3339Nano, typed)
			return at.UTC(), err == nil
		case store.BlobColumn:
			blob, err := base64.StdEncoding.DecodeString(typed)
			return blob, err == nil
		default:
			return value, kind == store.TextColumn
		}
	default:
		return nil, value == nil
	}
}

// finish takes the trailer, which proves that what came before it is whole.
func (f *File) finish() error {
	end, err := f.verify()
	if err == nil && !maps.Equal(end.Rows, f.counts) {
		return f.damaged("the trailer counts other rows than the file has")
	}
	return err
}

func (f *File) verify() (end trailer, err error) {
	if json.Unmarshal(f.line, &end) != nil || end.SHA256 == "" {
		return end, f.damaged("the trailer is missing")
	}
	if end.SHA256 != hex.EncodeToString(f.sum.Sum(nil)) {
		return end, f.damaged("the checksum does not match")
	}
	if err := f.advance(); err != nil || f.line == nil {
		return end, err
	}
	return end, f.damaged("there is more after the trailer")
}

// blame returns the file's own fault, if it has one, for a row that the database refused.
// Damage can make a row that is well formed, and shows only at the end.
func (f *File) blame(refusal error) error {
	for f.line != nil && !bytes.HasPrefix(f.line, []byte(`{"rows":`)) {
		if err := f.advance(); err != nil {
			return err
		}
	}
	if _, err := f.verify(); err != nil {
		return err
	}
	return refusal
}
