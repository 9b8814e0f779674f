//go:build linux

package main

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/gorilla/websocket"

	"github.com/statusportal/portal/internal/hub"
	"github.com/statusportal/portal/internal/testenv"
)

func check[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(tally{})); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestARowIsJudgedByTheRatiosOfItsRounds(t *testing.T) {
	f := figure{unit: "req/s", portal: []float64{8000, 19_000, 38_123}, baseline: []float64{10_000, 40_000, 40_000}, target: ratioAtLeast(0.75)}
	check(t, "the line", f.line("read"), "| read | 19000 req/s (13500–28600) | 40000 req/s (25000–40000) | 0.8 (0.637–0.877) | ratio ≥ 0.75 | met |  |")
	f.target = ratioAtLeast(0.9)
	check(t, "whether it misses 0.9", strings.Contains(f.line("read"), "missed"), true)
}

func TestParsers(t *testing.T) {
	counted, err := parseTally("Requests/sec: 10\ntally 3 900 300000 0\n")
	must(t, err)
	check(t, "wrk's tally", counted, tally{3, 900, 300 * time.Millisecond})
	for _, printed := range []string{"\ntally 3 900 300000 1\n", "unable to connect"} {
		if _, err := parseTally(printed); err == nil {
			t.Errorf("%q gave a figure", printed)
		}
	}

	all := make(results)
	all.add("cpu: any\nBenchmarkAllow/go-limiter-2 \t 100\t 56.5 ns/op\t 0 allocs/op\nPASS", "2")
	all.add("BenchmarkAllow/go-limiter \t 100\t 112 ns/op\nPASS", "1")
	check(t, "Go's results", all, results{"Allow/go-limiter": {"ns/op": {56.5, 112}, "allocs/op": {0}}})

	check(t, "the send queues", sendQueues(`  sl  local_address rem_address   st tx_queue rx_queue
   0: 0100007F:1F90 00000000:0000 0A 00000000:00000000 00:00000000
   1: 0100007F:1F90 0100007F:8001 01 00000100:00000000 00:00000000
   2: 0100007F:8001 0100007F:1F90 01 00000000:00000400 00:00000000`, 8080), map[int]int{32769: 256})

	assets, err := assetsOf([]byte(`<link rel=stylesheet href=/a.css><link rel=alternate href=/feed><script src=/b.js></script><a href=/c>`))
	must(t, err)
	check(t, "the assets", assets, []string{"/a.css", "/b.js"})
}

func TestAStreamCountsMessagesHoweverTheyAreSplit(t *testing.T) {
	sent := []byte("HTTP/1.1 101 Switching Protocols\r\n\r\n" + "\x81\x02hi" + "\x01\x01a" + "\x89\x00" + "\x80\x01b" +
		"\x81\x7e\x01\x00" + strings.Repeat("x", 256) + "\x81\x7f\x00\x00\x00\x00\x00\x01\x00\x00" + strings.Repeat("x", 1<<16))
	for _, length := range []int{1, 3, 7, len(sent)} {
		var s stream
		for chunk := range slices.Chunk(sent, length) {
			must(t, s.feed(chunk))
		}
		if s.messages != 4 || !s.owesPong {
			t.Errorf("in chunks of %d: %d messages and a ping %v, want 4 and true", length, s.messages, s.owesPong)
		}
	}
	if new(stream).feed([]byte("HTTP/1.1 429 Too Many Requests\r\n\r\n")) == nil {
		t.Error("a refusal was taken for a socket")
	}
}

func TestACrowdHearsAChangeBesideStalledReaders(t *testing.T) {
	var sockets hub.Hub
	message := make([]byte, 100_000)
	push := func() error { return sockets.Broadcast(message, message) }
	must(t, push())
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := sockets.Accept(websocket.Upgrader{}, w, r, nil, func() {}); err != nil {
			t.Error(err)
		}
	}))
	defer s.Close()
	c, err := gather(t.Context(), s.Listener.Addr().String(), plainHandshake, 20)
	must(t, err)
	defer c.close()

	readers, err := stall(t.Context(), s.Listener.Addr().String(), func() error {
		_, err := c.hear(t.Context(), push)
		return err
	})
	must(t, err)
	defer readers.close()
	if w, err := c.hear(t.Context(), push); err != nil || !w.last.After(w.first) {
		t.Errorf("the wave is %+v, with the error %v", w, err)
	}
	if _, err := c.hear(t.Context(), func() error { return io.EOF }); !errors.Is(err, io.EOF) {
		t.Errorf("a change that failed gave %v", err)
	}
}

func TestTheQuickRowsRun(t *testing.T) {
	testenv.Program(t, "taskset")
	if _, _, _, err := chooseCores(); err != nil {
		testenv.Missing(t, "a second core")
	}
	binary := filepath.Join(t.TempDir(), "portal")
	build := exec.Command("go", "build", "-buildvcs=false", "-o", binary, "../cmd/portal")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	_, err := output(build)
	must(t, err)

	var table strings.Builder
	must(t, run(t.Context(), []string{"-binary", binary, "-size", "small", "-rounds", "1", "-rows", "first-visit|small/console|write/sqlite"}, &table, io.Discard))
	for _, row := range []string{"first-visit", "console/audit", "write/sqlite"} {
		if !regexp.MustCompile(`\| small/` + row + ` \| \d.*(met|missed)`).MatchString(table.String()) {
			t.Errorf("%s has no result in\n%s", row, &table)
		}
	}
}
