package config

import (
	"crypto/x509"
	"net"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/statusportal/portal/internal/probe"
)

const (
	maxCertDays = 3650
	maxCAFile   = 1 << 20
)

// probeKeys hands out the keys of a mapping that only some kinds of target have.
type probeKeys struct {
	fields *mapping
	// kind is empty while a variable hides it, and then any key may fit.
	kind probe.Kind
}

// of returns the value under name, which is refused unless the target is of one of the kinds.
func (k probeKeys) of(name string, kinds ...probe.Kind) value {
	v := k.fields.key(name)
	if v.given() && k.kind != "" && !slices.Contains(kinds, k.kind) {
		v.report("does not apply to %s targets", k.kind)
		v.node = nil
	}
	return v
}

// readProbe reads the keys that depend on the kind of spec.Target.
func readProbe(fields *mapping, spec *probe.Spec) {
	keys := probeKeys{fields: fields, kind: probe.KindOf(spec.Target)}
	connecting := []probe.Kind{probe.HTTP, probe.TCP, probe.TLS, probe.DNS, probe.PostgreSQL, probe.Redis, probe.RedisTLS}
	certified := []probe.Kind{probe.HTTP, probe.TLS, probe.RedisTLS}

	spec.FailAfter = keys.of("failAfter", connecting...).integer(probe.DefaultFailAfter, 1, maxFailAfter)
	spec.Timeout = keys.of("timeout", connecting...).duration(probe.DefaultTimeout, time.Millisecond, maxTimeout)
	spec.SlowAfter = keys.of("slowAfter", connecting...).duration(0, time.Millisecond, maxTimeout)

	spec.Request = readRequest(keys)
	spec.Query, _ = keys.of("query", probe.PostgreSQL).text()
	spec.Record = choice(keys.of("record", probe.DNS), "",
		probe.RecordA, probe.RecordAAAA, probe.RecordCNAME, probe.RecordMX, probe.RecordNS, probe.RecordSRV, probe.RecordTXT)
	spec.Resolver = readResolver(keys.of("resolver", probe.DNS))
	spec.ServerName, _ = keys.of("serverName", probe.TLS).text()
	spec.Authorities = readAuthorities(keys.of("caFile", certified...))

	expect := probeKeys{fields: fields.key("expect").mapping(), kind: keys.kind}
	spec.Expect.Statuses = readStatuses(expect.of("status", probe.HTTP))
	spec.Expect.CertDays = expect.of("certDays", certified...).integer(0, 1, maxCertDays)
	contains := expect.of("contains", probe.HTTP, probe.DNS, probe.PostgreSQL)
	if spec.Expect.Contains, _ = contains.text(); spec.Expect.Contains != "" && spec.Request.Method == "HEAD" {
		contains.report("cannot be met, since the answer to HEAD has no body")
	}
}

func readResolver(v value) string {
	text, ok := v.text()
	if !ok {
		return ""
	}
	if _, err := netip.ParseAddr(text); err == nil || !strings.Contains(text, ":") {
		text = net.JoinHostPort(text, "53")
	}
	if host, port, err := net.SplitHostPort(text); err != nil || host == "" || strings.ContainsAny(host, "/ ") || !probe.IsPort(port) {
		v.report("must be a host, with a port unless that is 53")
	}
	return text
}

func readAuthorities(v value) string {
	path, ok := v.text()
	if !ok {
		return ""
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(v.doc.file), path)
	}
	content, err := readFile(path, maxCAFile)
	if err != nil {
		v.report("%s cannot be read: %v", v.written(), err)
	} else if !x509.NewCertPool().AppendCertsFromPEM(content) {
		v.report("%s holds no PEM certificate", v.written())
	}
	return string(content)
}
