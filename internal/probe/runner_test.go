package probe_test

import (
	"io"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/probe"
)

// serveCode returns a site, and the status that it answers with.
func serveCode(t *testing.T) (string, *atomic.Int32) {
	t.Helper()
	var code atomic.Int32
	code.Store(http.StatusOK)
	return serveHTTP(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(int(code.Load())) }), &code
}

func await[T any](t *testing.T, what string, channel <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-channel:
	case <-time.After(patience):
		t.Fatalf("%s did not happen", what)
	}
	return value
}

func TestWhatWasDownStaysDownUntilItSucceeds(t *testing.T) {
	site, code := serveCode(t)
	code.Store(http.StatusBadGateway)
	spec := specFor(site)
	spec.FailAfter = 3
	r := newRig(probe.Options{})
	r.Configure([]probe.Spec{spec}, map[string]status.DependencyState{spec.ID: status.Unavailable})

	down("has not succeeded since", "").check(t, r.Diagnostics()[0])
	down("502", "").check(t, r.refresh(t))
	code.Store(http.StatusOK)
	wantHealthy(t, r.refresh(t))
	r.wantChanges(t, status.Unavailable, status.Healthy)
}

func TestARecoveryIsLoggedButNotAFirstSuccess(t *testing.T) {
	site, code := serveCode(t)
	var log strings.Builder
	r := newRig(probe.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))}, specFor(site))
	for _, answer := range []int32{http.StatusOK, http.StatusBadGateway, http.StatusOK} {
		code.Store(answer)
		r.refresh(t)
	}
	if got := log.String(); strings.Count(got, "level=INFO") != 1 || !strings.Contains(got, "has recovered") {
		t.Errorf("the log is:\n%s", got)
	}
}

func TestReload(t *testing.T) {
	site, code := serveCode(t)
	code.Store(http.StatusBadGateway)
	spec, added := specFor(site), specFor("heartbeat")
	spec.FailAfter, added.ID = 2, "added"
	r := newRig(probe.Options{}, spec)
	r.refresh(t)

	r.Configure([]probe.Spec{spec, added}, nil)
	if got := r.refresh(t); got.State != status.Unavailable || len(got.Recent) != 2 {
		t.Errorf("an unchanged spec lost its failure: %+v", got)
	}
	r.wantChanges(t, status.Unavailable)

	spec.Target += "/other"
	r.Configure([]probe.Spec{added, spec}, nil)
	if got := r.Diagnostics(); got[0].ID != "added" || got[1].State != status.Unavailable || len(got[1].Recent) != 0 {
		t.Errorf("a changed spec should keep only its state: %+v", got)
	}

	r.Configure(nil, nil)
	if got, err := r.Diagnostics(), r.Beat(t.Context(), "added"); len(got) != 0 || fault.CodeOf(err) != fault.NotFound {
		t.Errorf("after removing all, the diagnostics are %v and a beat gives %v", got, err)
	}
}

func TestHungTargetsDelayNeitherOthersNorTheEnd(t *testing.T) {
	t.Parallel()
	const hung = 40
	opened, closed := make(chan struct{}, hung), make(chan struct{}, hung)
	address := serveTCP(t, func(conn net.Conn) {
		opened <- struct{}{}
		_, _ = io.Copy(io.Discard, conn)
		closed <- struct{}{}
	})
	var specs []probe.Spec
	for i := range hung {
		spec := specFor([]string{"http", "https", "tls", "redis"}[i%4] + "://" + address)
		spec.ID, spec.Timeout = strconv.Itoa(i), time.Hour
		specs = append(specs, spec)
	}
	results := make(chan string, hung)
	r := newRig(probe.Options{OnResult: func(id string, _ time.Duration) { results <- id }}, specs...)
	stop := r.start(t)
	for range hung {
		await(t, "a connection", opened)
	}

	r.Configure(append(specs, specFor(serveHTTP(t, answerOK))), nil)
	if id := await(t, "a result", results); id != "subject" {
		t.Errorf("the first result is of %s", id)
	}
	stop()
	for range hung {
		await(t, "the end of a connection", closed)
	}
	if len(results) > 0 {
		t.Error("probes that were cut short gave results")
	}
	if err := r.Refresh(t.Context()); fault.CodeOf(err) != fault.Unavailable {
		t.Errorf("a refresh after the end gives %v", err)
	}
}
