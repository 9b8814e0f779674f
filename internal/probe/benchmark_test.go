package probe_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/probe"
)

const mockVariable = "PORTAL_TEST_PROBE_MOCK"

// serveIfBenchmarkMock turns this test binary into a web server that lasts until its input ends.
func serveIfBenchmarkMock() {
	if os.Getenv(mockVariable) == "" {
		return
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "ok") }))
	fmt.Println(server.URL)
	_, _ = io.Copy(io.Discard, os.Stdin)
	os.Exit(0)
}

// startMock starts the server in a process of its own, so that its work is not counted.
func startMock(b *testing.B) (site string) {
	b.Helper()
	mock := exec.Command(os.Args[0])
	mock.Env = append(os.Environ(), mockVariable+"=1")
	input, err := mock.StdinPipe()
	if err != nil {
		b.Fatal(err)
	}
	output, err := mock.StdoutPipe()
	if err != nil {
		b.Fatal(err)
	}
	if err := mock.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		_ = input.Close()
		_ = mock.Wait()
	})
	if _, err := fmt.Fscanln(output, &site); err != nil {
		b.Fatal(err)
	}
	return site
}

// usage returns this process's processor time, and its peak resident memory in MB.
func usage(b *testing.B) (time.Duration, float64) {
	b.Helper()
	var used syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &used); err != nil {
		b.Fatal(err)
	}
	peak := float64(used.Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return time.Duration(used.Utime.Nano() + used.Stime.Nano()), peak / 1e6
}

// One iteration is one interval. Run it with -run '^$' -benchtime 6x.
func BenchmarkThousandProbesEveryTenSeconds(b *testing.B) {
	const count, interval = 1000, 10 * time.Second
	site, specs := startMock(b), make([]probe.Spec, count)
	for i := range specs {
		specs[i] = specFor(site)
		specs[i].ID, specs[i].Interval, specs[i].Expect.Contains = strconv.Itoa(i), interval, "ok"
	}
	var probes atomic.Int64
	r := &rig{Runner: probe.NewRunner(probe.Options{OnResult: func(string, time.Duration) { probes.Add(1) }})}
	r.Configure(specs, nil)
	r.start(b)
	time.Sleep(interval) // The first probes come closer together than the rest.

	probes.Store(0)
	before, _ := usage(b)
	for b.Loop() {
		time.Sleep(interval)
	}
	after, peak := usage(b)
	b.ReportMetric(100*(after-before).Seconds()/b.Elapsed().Seconds(), "%core")
	b.ReportMetric(peak, "peak-MB")
	b.ReportMetric(float64(probes.Load())/b.Elapsed().Seconds(), "probes/s")
	for _, diagnostic := range r.Diagnostics() {
		if diagnostic.State != status.Healthy {
			b.Fatalf("probe %s finds the mock %s", diagnostic.ID, diagnostic.State)
		}
	}
}

func BenchmarkDiagnosticsOfAThousand(b *testing.B) {
	r := newRig(probe.Options{}, lookups(1000, time.Hour)...)
	if err := r.Refresh(b.Context()); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		r.Diagnostics()
	}
}
