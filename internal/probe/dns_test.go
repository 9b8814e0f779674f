package probe_test

import (
	"context"
	"net"
	"strings"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/statusportal/portal/internal/probe"
)

// serveDNS answers for shop.test and its alias www.test, fails for broken.test,
// ignores silent.test, and knows no other name.
func serveDNS(t *testing.T) string {
	t.Helper()
	conn, err := new(net.ListenConfig).ListenPacket(t.Context(), "udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	go func() {
		for packet := make([]byte, 1500); ; {
			n, peer, err := conn.ReadFrom(packet)
			if err != nil {
				return
			}
			var query dnsmessage.Message
			if query.Unpack(packet[:n]) != nil || query.Questions[0].Name.String() == "silent.test." {
				continue
			}
			if reply, err := answerDNS(query).Pack(); err == nil {
				_, _ = conn.WriteTo(reply, peer)
			}
		}
	}()
	return conn.LocalAddr().String()
}

func answerDNS(query dnsmessage.Message) *dnsmessage.Message {
	question := query.Questions[0]
	reply := &dnsmessage.Message{
		Header:    dnsmessage.Header{ID: query.ID, Response: true, Authoritative: true, RecursionAvailable: true},
		Questions: query.Questions,
	}
	var record dnsmessage.ResourceBody
	switch question.Name.String() {
	case "shop.test.":
		record = map[dnsmessage.Type]dnsmessage.ResourceBody{
			dnsmessage.TypeA:   &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}},
			dnsmessage.TypeTXT: &dnsmessage.TXTResource{TXT: []string{"v=spf1 -all"}},
			dnsmessage.TypeMX:  &dnsmessage.MXResource{MX: dnsmessage.MustNewName("mail.test.")},
			dnsmessage.TypeNS:  &dnsmessage.NSResource{NS: dnsmessage.MustNewName("ns.test.")},
			dnsmessage.TypeSRV: &dnsmessage.SRVResource{Target: dnsmessage.MustNewName("sip.test.")},
		}[question.Type]
	case "www.test.":
		record = &dnsmessage.CNAMEResource{CNAME: dnsmessage.MustNewName("shop.test.")}
	case "broken.test.":
		reply.RCode = dnsmessage.RCodeServerFailure
	default:
		reply.RCode = dnsmessage.RCodeNameError
	}
	if record != nil {
		reply.Answers = []dnsmessage.Resource{{Header: dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class}, Body: record}}
	}
	return reply
}

func TestDNS(t *testing.T) {
	resolver := serveDNS(t)
	noRecord := down("no such DNS record", "spelling")
	tests := []struct {
		name     string
		record   probe.RecordType
		contains string
		want     outcome
	}{
		{name: "shop.test"},
		{name: "shop.test", record: probe.RecordA, contains: "127.0.0.1"},
		{name: "shop.test", record: probe.RecordTXT, contains: "spf1"},
		{name: "shop.test", record: probe.RecordMX, contains: "mail.test"},
		{name: "shop.test", record: probe.RecordNS, contains: "ns.test"},
		{name: "shop.test", record: probe.RecordSRV, contains: "sip.test"},
		{name: "www.test", record: probe.RecordCNAME, contains: "shop.test"},
		{name: "shop.test", record: probe.RecordCNAME, want: noRecord},
		{name: "shop.test", record: probe.RecordAAAA, want: noRecord},
		{name: "shop.test", contains: "127.0.0.2", want: down("expected text", "expect.contains")},
		{name: "gone.test", want: noRecord},
		{name: "broken.test", want: down("lookup failed", "resolver")},
	}
	for _, test := range tests {
		t.Run(test.name+" "+string(test.record), func(t *testing.T) {
			spec := specFor("dns://" + test.name)
			spec.Resolver, spec.Record, spec.Expect.Contains = resolver, test.record, test.contains
			test.want.check(t, probeOnce(t, spec))
		})
	}
}

func TestASilentResolverCostsNoMoreThanTheTimeout(t *testing.T) {
	for _, record := range []probe.RecordType{"", probe.RecordTXT} {
		spec := specFor("dns://silent.test")
		spec.Resolver, spec.Record, spec.Timeout = serveDNS(t), record, shortTimeout
		got := probeOnce(t, spec)
		down("no answer", "resolver").check(t, got)
		if got.LatencyMs > 3000 {
			t.Errorf("the lookup of %q took %v ms", record, got.LatencyMs)
		}
	}
}

func TestHostsAreLookedUp(t *testing.T) {
	server := serveDNS(t)
	options := probe.Options{Resolver: &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "udp", server)
	}}}
	site := strings.Replace(serveHTTP(t, answerOK), "127.0.0.1", "shop.test", 1)
	for _, target := range []string{site, "dns://shop.test"} {
		wantHealthy(t, newRig(options, specFor(target)).refresh(t))
	}
	for _, scheme := range []string{"http", "tcp", "tls", "postgres", "redis"} {
		down("no such DNS record", "spelling").check(t, newRig(options, specFor(scheme+"://gone.test:1")).refresh(t))
	}
}
