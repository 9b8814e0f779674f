package backup

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/statusportal/portal/internal/notify"
	"github.com/statusportal/portal/internal/store"
)

const benchIncidents, benchUpdates, benchSubscribers = 10_000, 4, 100_000

// makeLarge multiplies the sample's incident and its subscriber.
func makeLarge(b *testing.B, db *store.Store) Source {
	b.Helper()
	sample, _ := makeSample(b, newSQLite(b))
	contacts := notify.NewContacts(sample.Vault)
	type growth struct {
		rows  int
		cells func(n int) map[string]any
	}
	growths := map[string]growth{
		"incidents": {benchIncidents, func(n int) map[string]any { return map[string]any{"id": fmt.Sprintf("i%06d", n)} }},
		"incident_updates": {benchIncidents * benchUpdates, func(n int) map[string]any {
			message := strings.Repeat("We are working on it. ", 8) + rand.Text()
			return map[string]any{"incident_id": fmt.Sprintf("i%06d", n/benchUpdates), "id": rand.Text(), "message": message}
		}},
		"subscribers": {benchSubscribers, func(n int) map[string]any {
			one := contacts.Seal(fmt.Sprintf("reader%d@example.com", n), "portal_subscriber_"+rand.Text())
			return map[string]any{"id": int64(n + 1), "address_hash": one.AddressHash, "token_hash": one.TokenHash, "sealed": one.Sealed}
		}},
	}
	must(b, sample.Store.Dump(b.Context(), func(dump *store.Dump) error {
		return db.Refill(b.Context(), func(refill *store.Refill) error {
			must(b, refill.Reset(dump.Schema))
			for _, table := range dump.Tables {
				var rows [][]any
				must(b, dump.EachRow(table, func(row []any) error {
					rows = append(rows, slices.Clone(row))
					return nil
				}))
				grown, grows := growths[table.Name]
				if !grows {
					grown = growth{len(rows), func(int) map[string]any { return nil }}
				}
				n := -1
				must(b, refill.Fill(table, benchSubscribers, func() ([]any, error) {
					if n++; n == grown.rows {
						return nil, nil
					}
					row := rows[n%len(rows)]
					for column, value := range grown.cells(n) {
						*cell(table, row, column) = value
					}
					return row, nil
				}))
			}
			return nil
		})
	}))
	return Source{Store: db, Vault: sample.Vault}
}

// watchHeap reports by how much the live heap grew, at its highest, until stop.
func watchHeap(b *testing.B) (stop func()) {
	b.Helper()
	live := func() float64 {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		return float64(sample[0].Value.Uint64())
	}
	runtime.GC()
	base, peak, done := live(), 0.0, make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for {
			select {
			case <-time.After(10 * time.Millisecond):
				peak = max(peak, live()-base)
			case <-done:
				return
			}
		}
	})
	return func() {
		close(done)
		watcher.Wait()
		b.ReportMetric(peak/1e6, "heap-MB")
	}
}

func BenchmarkLargePortal(b *testing.B) {
	for name, open := range databases {
		b.Run(name, func(b *testing.B) {
			source := makeLarge(b, open(b))
			content := backUp(b, source)
			b.Run("backup", func(b *testing.B) {
				defer watchHeap(b)()
				for b.Loop() {
					sure(Write(b.Context(), io.Discard, source, backupTime))(b)
				}
				b.ReportMetric(float64(len(content))/1e6, "file-MB")
			})
			for how, key := range map[string]string{"restore": sampleKey, "restore with a new key": otherKey} {
				b.Run(how, func(b *testing.B) {
					defer watchHeap(b)()
					for b.Loop() {
						b.StopTimer()
						into := Target{Store: open(b), Vault: vaultOf(b, key), NewKey: true}
						b.StartTimer()
						sure(sure(Open(bytes.NewReader(content)))(b).Restore(b.Context(), into, restoreTime))(b)
					}
				})
			}
		})
	}
}
