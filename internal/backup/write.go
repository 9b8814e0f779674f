package backup

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/statusportal/portal/internal/auth"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/vault"
)

// ErrNoPortal means that there is nothing to back up.
var ErrNoPortal = errors.New("no portal has used this database")

// A Source is a database to back up.
type Source struct {
	Store *store.Store
	// Vault must be the database's, or [Write] returns [auth.ErrWrongKey]. With nil, subscribers stay sealed.
	Vault *vault.Vault
}

// Write writes one consistent state of a database, which may be taking writes, and changes nothing in it.
func Write(ctx context.Context, out io.Writer, from Source, now time.Time) (summary Summary, err error) {
	err = from.Store.Dump(ctx, func(dump *store.Dump) error {
		header, err := headerOf(dump, now)
		if err != nil {
			return err
		}
		if from.Vault != nil && !header.KeyProof.Admits(from.Vault) {
			return auth.ErrWrongKey
		}
		summary, err = writeDump(out, header, dump, newAddressBook(from.Vault))
		return err
	})
	return summary, err
}

func headerOf(dump *store.Dump, now time.Time) (header Header, err error) {
	if dump.Schema == 0 {
		return Header{}, ErrNoPortal
	}
	header = Header{Format: formatName, Version: formatVersion, Schema: dump.Schema, CreatedAt: now.UTC().Truncate(time.Second)}
	if dump.Has("signing_keys") {
		header.KeyProof, err = auth.ReadKeyProof(dump.Tx)
	}
	return header, err
}

func writeDump(out io.Writer, header Header, dump *store.Dump, book *addressBook) (Summary, error) {
	// The compressor writes a few hundred bytes at a time.
	buffered := bufio.NewWriterSize(out, 64<<10)
	// Much of a large backup is hashes and sealed values, on which more effort is wasted.
	packed, err := gzip.NewWriterLevel(buffered, gzip.BestSpeed)
	if err != nil {
		return Summary{}, err
	}
	sum := sha256.New()
	lines := json.NewEncoder(io.MultiWriter(packed, sum))
	lines.SetEscapeHTML(false)
	if err := lines.Encode(header); err != nil {
		return Summary{}, err
	}

	counts := make(Counts)
	for _, table := range dump.Tables {
		if counts[table.Name], err = writeTable(lines, dump, table, book); err != nil {
			return Summary{}, err
		}
	}
	if err := lines.Encode(trailer{Rows: counts, SHA256: hex.EncodeToString(sum.Sum(nil))}); err != nil {
		return Summary{}, err
	}
	return Summary{Rows: counts, Unreadable: book.unreadable}, cmp.Or(packed.Close(), buffered.Flush())
}

func writeTable(lines *json.Encoder, dump *store.Dump, table store.Table, book *addressBook) (rows int64, err error) {
	lastID, err := dump.LastID(table)
	if err != nil {
		return 0, err
	}
	if err := lines.Encode(heading{Table: table.Name, Columns: inFile(table).Columns, LastID: lastID}); err != nil {
		return 0, err
	}
	if table.IsTransient() {
		return 0, nil
	}
	err = dump.EachRow(table, func(row []any) error {
		rows++
		return lines.Encode(book.export(table, row))
	})
	return rows, err
}
