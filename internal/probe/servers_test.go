package probe_test

import (
	"fmt"
	"io"
	"net"
	"net/url"
	"testing"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/probe"
)

type server interface {
	Stop()
	Start()
	Freeze()
	Thaw()
}

func followOutages(t *testing.T, server server, target string) {
	r := newRig(probe.Options{}, specFor(target))
	wantHealthy(t, r.refresh(t))

	server.Stop()
	down("refused", "Nothing listens").check(t, r.refresh(t))
	server.Start()
	wantHealthy(t, r.refresh(t))
	r.wantChanges(t, status.Healthy, status.Unavailable, status.Healthy)

	server.Freeze()
	wantTimeout(t, specFor(target))
	server.Thaw()
	wantHealthy(t, r.refresh(t))
}

func edited(t *testing.T, target string, edit func(*url.URL)) probe.Spec {
	t.Helper()
	location, err := url.Parse(target)
	if err != nil {
		t.Fatal(err)
	}
	edit(location)
	return specFor(location.String())
}

func TestATargetOfAnotherProtocol(t *testing.T) {
	address := serveTCP(t, func(conn net.Conn) {
		fmt.Fprint(conn, "SSH-2.0-Mock\r\n")
		_, _ = io.Copy(io.Discard, conn)
	})
	for _, scheme := range []string{"http", "postgres", "redis"} {
		down("", "scheme and port").check(t, probeOnce(t, specFor(scheme+"://"+address)))
	}
}
