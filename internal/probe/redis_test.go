package probe_test

import (
	"crypto/rand"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/url"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

func TestRedisOutages(t *testing.T) {
	t.Parallel()
	server := testenv.StartRedis(t)
	followOutages(t, server, server.URL())
}

func TestRedisAnswers(t *testing.T) {
	target := testenv.StartRedis(t).URL()
	wantHealthy(t, probeOnce(t, edited(t, target, func(u *url.URL) { u.Path = "/3" })))
	down("DB index", "does not exist").check(t, probeOnce(t, edited(t, target, func(u *url.URL) { u.Path = "/99" })))
	down("DB index", "does not exist").check(t, probeOnce(t, edited(t, target, func(u *url.URL) { u.RawQuery = "db=99" })))
	wantHealthy(t, probeOnce(t, edited(t, target, func(u *url.URL) { u.RawQuery = "pool_size=5&ssl_cert_reqs=none" })))
	wantHealthy(t, probeOnce(t, edited(t, target, func(u *url.URL) {
		password, _ := u.User.Password()
		u.User = url.UserPassword("default", password)
	})))
	down("NOAUTH", "credentials").check(t, probeOnce(t, edited(t, target, func(u *url.URL) { u.User = nil })))
	down("WRONGPASS", "credentials").check(t, probeOnce(t, edited(t, target, func(u *url.URL) {
		u.User = url.UserPassword("", rand.Text())
	})))
}

func TestRedisNeedNotAskForThePassword(t *testing.T) {
	address := serveTCP(t, func(conn net.Conn) {
		for _, reply := range []string{"-ERR AUTH <password> called without any password configured for the default user.", "+PONG"} {
			_, _ = conn.Read(make([]byte, 4096))
			fmt.Fprint(conn, reply, "\r\n")
		}
	})
	wantHealthy(t, probeOnce(t, specFor("redis://:"+rand.Text()+"@"+address)))
}

func TestRedisRefusalsAreNotRetried(t *testing.T) {
	for reply, hint := range map[string]string{
		"LOADING Redis is loading the dataset in memory": "starting up",
		"ERR max number of clients reached":              "no free connections",
	} {
		commands := make(chan struct{}, 100)
		address := serveTCP(t, func(conn net.Conn) {
			for command := make([]byte, 4096); ; {
				if _, err := conn.Read(command); err != nil {
					return
				}
				commands <- struct{}{}
				fmt.Fprint(conn, "-", reply, "\r\n")
			}
		})
		down(reply, hint).check(t, probeOnce(t, specFor("redis://"+address)))
		if len(commands) > 1 {
			t.Errorf("the probe sent %d commands, want PING alone", len(commands))
		}
	}
}

func TestRedisRepliesAreBounded(t *testing.T) {
	for _, reply := range []string{"*2\r\n+modules\r\n*999999999999999\r\n", "$999999999999999\r\n", "+" + strings.Repeat("a", 1<<20)} {
		address := serveTCP(t, func(conn net.Conn) {
			_, _ = conn.Read(make([]byte, 4096))
			fmt.Fprint(conn, reply)
			_, _ = io.Copy(io.Discard, conn)
		})
		down("too large", "scheme and port").check(t, probeOnce(t, specFor("redis://"+address)))
	}
}

func TestRedisOverTLS(t *testing.T) {
	certificate, authority := certificateFor(t, 3)
	spec := edited(t, testenv.StartRedis(t).URL(), func(u *url.URL) {
		plain := u.Host
		u.Scheme, u.Host = "rediss", serveTCP(t, func(conn net.Conn) {
			upstream, err := new(net.Dialer).DialContext(t.Context(), "tcp", plain)
			if err != nil {
				return
			}
			defer upstream.Close()
			secured := tls.Server(conn, &tls.Config{Certificates: []tls.Certificate{*certificate}})
			go func() { _, _ = io.Copy(secured, upstream) }()
			_, _ = io.Copy(upstream, secured)
		})
	})
	down("unknown authority", "").check(t, probeOnce(t, spec))
	wantHealthy(t, probeOnce(t, edited(t, spec.Target, func(u *url.URL) { u.RawQuery = "skip_verify=true" })))
	spec.Authorities = authority
	wantHealthy(t, probeOnce(t, spec))
	spec.Expect.CertDays = 14
	outcome{status.Slow, "expires in 3 days", "Renew"}.check(t, probeOnce(t, spec))
}
