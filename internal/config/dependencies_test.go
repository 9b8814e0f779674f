package config_test

import (
	"crypto/rand"
	"encoding/pem"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/probe"
)

func defaultSpec(id, target string, edit func(*probe.Spec)) probe.Spec {
	spec := probe.Spec{
		Dependency: status.Dependency{ID: id, Criticality: status.Optional},
		Target:     target, Interval: 30 * time.Second, Timeout: 5 * time.Second, FailAfter: 2,
	}
	edit(&spec)
	return spec
}

func TestEveryDependencyKey(t *testing.T) {
	server := httptest.NewTLSServer(nil)
	server.Close()
	folder, authority := t.TempDir(), string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	writeFile(t, folder, "ca.pem", authority)
	loaded, err := config.Load(writeFile(t, folder, "portal.yaml", `dependencies:
- {id: DB, component: API, target: "postgres://${HOST}/orders", critical: true, interval: 1s, timeout: 2s,
   slowAfter: 500ms, failAfter: 3, remediation: Ask Sam., query: SELECT 2}
- {id: site, target: "https://acme.example", method: post, headers: {accept: text/plain}, body: "{}",
   followRedirects: false, expect: {status: [200, 204], contains: ok, certDays: 14}}
- {id: zone, target: "dns://acme.example", record: MX, resolver: "2001:db8::1"}
- {id: mail, target: "tls://192.0.2.1:465", serverName: mail.acme.example, caFile: ca.pem}
- {id: backup, target: heartbeat, interval: 25h}
`), vars{"HOST": "db.test"}.lookup)
	if err != nil {
		t.Fatal(err)
	}
	want := []probe.Spec{
		{
			Dependency: status.Dependency{ID: "db", Component: "api", Criticality: status.Critical},
			Target:     "postgres://db.test/orders", ConfigKeys: []status.ConfigKey{{Key: "HOST", Configured: true}},
			Interval: time.Second, Timeout: 2 * time.Second, SlowAfter: 500 * time.Millisecond, FailAfter: 3,
			Remediation: "Ask Sam.", Query: "SELECT 2",
		},
		defaultSpec("site", "https://acme.example", func(s *probe.Spec) {
			s.Request = probe.Request{Method: "POST", Headers: map[string]string{"Accept": "text/plain"}, Body: "{}", StopAtRedirect: true}
			s.Expect = probe.Expect{Statuses: []int{200, 204}, Contains: "ok", CertDays: 14}
		}),
		defaultSpec("zone", "dns://acme.example", func(s *probe.Spec) { s.Record, s.Resolver = probe.RecordMX, "[2001:db8::1]:53" }),
		defaultSpec("mail", "tls://192.0.2.1:465", func(s *probe.Spec) { s.ServerName, s.Authorities = "mail.acme.example", authority }),
		defaultSpec("backup", "heartbeat", func(s *probe.Spec) { s.Interval = 25 * time.Hour }),
	}
	if d := diff(want, loaded.Dependencies); d != "" {
		t.Error(d)
	}
	if got := loaded.Catalog.Dependencies; len(got) != len(want) || got[0] != want[0].Dependency {
		t.Errorf("the catalog lists %v", got)
	}
}

func TestDependencyProblems(t *testing.T) {
	const web = `id: a, target: "https://acme.example", `
	secret := rand.Text()
	for fields, cause := range map[string]string{
		`id: store, target: heartbeat`:                         "reserved",
		`id: first, target: heartbeat`:                         "already used on line 2",
		`id: "${UNSET}", target: heartbeat`:                    "UNSET, which is not set",
		`id: a`:                                                "target is required",
		`id: a, target: "ftp://u:` + secret + `@a.test"`:       "scheme",
		`id: a, target: "tcp://a.test"`:                        "host and a port",
		`id: a, target: "http://a.test:70000"`:                 "1 to 65535",
		`id: a, target: "dns://a.test:53"`:                     "goes under resolver",
		`id: a, target: "postgres://a.test?sslmode=maybe"`:     "PostgreSQL options",
		`id: a, target: "dns://a.test", resolver: "a.test:x"`:  "must be a host",
		`id: a, target: heartbeat, timeout: 1s`:                "timeout does not apply to heartbeat targets",
		`id: a, target: "tcp://${UNSET}", expect: {status: 1}`: "expect.status does not apply to TCP targets",
		web + `query: SELECT 1`:                                "query does not apply to HTTP targets",
		web + `component: shop`:                                "not one of the components",
		web + `interval: 30`:                                   `interval must be a duration with a unit, such as 30s, from 1s to 9600h, not "30"`,
		web + `interval: 999ms`:                                "from 1s",
		web + `failAfter: 0`:                                   "from 1 to 100",
		web + `critical: maybe`:                                "true or false",
		web + `expect: {status: 99}`:                           "from 200 to 599",
		web + `method: HEAD, expect: {contains: ok}`:           "no body",
		web + `headers: {"a b": c}`:                            "not the name of a header",
		web + `headers: {a: b, A: c}`:                          "given twice",
		web + `headers: {a: "b\n` + secret + `"}`:              "one line",
		web + `caFile: missing.pem`:                            "cannot be read",
		web + `caFile: portal.yaml`:                            "no PEM certificate",
		web + `intervall: 1s`:                                  `did you mean "interval"?`,
	} {
		problems := problemsOf(t, "dependencies:\n- {id: first, target: heartbeat}\n- {"+fields+"}", nil)
		if len(problems) != 1 || problems[0].Line != 3 || !strings.Contains(problems[0].Cause, cause) || strings.Contains(problems[0].Cause, secret) {
			t.Errorf("%s gives\n%v\nwant line 3: %s", fields, problems, cause)
		}
	}
}

func TestADependencysVariablesDoNotStopTheStart(t *testing.T) {
	secret := rand.Text()
	specs := mustLoad(t, `dependencies:
- {id: unset, target: "${URL}", interval: "${EVERY}", headers: {a: "${EMPTY} ${SET} ${URL}"}}
- {id: invalid, target: "${SET}"}`, vars{"EMPTY": " ", "SET": secret}).Dependencies

	want := []status.ConfigKey{{Key: "URL"}, {Key: "EVERY"}, {Key: "EMPTY"}, {Key: "SET", Configured: true}}
	if d := diff(want, specs[0].ConfigKeys); d != "" {
		t.Error(d)
	}
	for _, spec := range specs {
		if err := spec.Obstacle(); err == nil || strings.Contains(err.Error(), secret) {
			t.Errorf("the obstacle of %s is %v", spec, err)
		}
	}
}

func TestWhatDependenciesMakeSecret(t *testing.T) {
	password, option, bearer, hook := rand.Text(), rand.Text(), rand.Text(), rand.Text()
	env := vars{
		"DB": "postgres://app:" + password + "@db.test/orders", "WORD": "sunshine", "HOST": "orders-1.test",
		"SITE": "https://acme.example/v1/health", "NAME": "payments", "HOOK": "https://hooks.example/" + hook,
	}
	got := mustLoad(t, `dependencies:
- {id: a, target: "${DB}"}
- {id: b, target: "postgres://app:${WORD}@${HOST}/${NAME}?sslmode=require&target_session_attrs=read-write"}
- {id: c, target: "${SITE}", headers: {Accept: application/json, Authorization: Bearer `+bearer+`}}
- {id: d, target: "https://acme.example/search?sort_key=orders&format=detailed&t=`+option+`"}
- {id: e, target: "${HOOK}"}`, env).Known.Secrets

	want := []string{env["DB"], password, env["WORD"], env["HOST"], "Bearer " + bearer, bearer, option, env["HOOK"], hook}
	if d := diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); d != "" {
		t.Error(d)
	}
}

func TestTheBuiltinCacheFollowsRedisURL(t *testing.T) {
	t.Chdir(t.TempDir())
	password := rand.Text()
	env := vars{"REDIS_URL": "redis://:" + password + "@cache.test"}
	want := []probe.Spec{defaultSpec("cache", env["REDIS_URL"], func(s *probe.Spec) {
		s.Component, s.ConfigKeys = "cache", []status.ConfigKey{{Key: "REDIS_URL", Configured: true}}
	})}
	noFile, err := mustLoadSettings(t, nil, nil).LoadConfig(env.lookup)
	if err != nil {
		t.Fatal(err)
	}
	for _, loaded := range []*config.Config{noFile, mustLoad(t, "page: {title: T}", env)} {
		if d := diff(want, loaded.Dependencies); d != "" || !slices.Contains(loaded.Known.Secrets, password) {
			t.Errorf("%s with %d secrets", d, len(loaded.Known.Secrets))
		}
	}

	t.Setenv("REDIS_URL", env["REDIS_URL"])
	for _, loaded := range []*config.Config{config.Default(), mustLoad(t, "components: [{id: cache}]", env), mustLoad(t, "", vars{"REDIS_URL": ""})} {
		if len(loaded.Dependencies) > 0 {
			t.Errorf("%v would be probed", loaded.Dependencies)
		}
	}
	if own := mustLoad(t, "dependencies: [{id: cache, target: heartbeat}]", env).Dependencies; len(own) != 1 || own[0].Target != "heartbeat" {
		t.Errorf("the file's own cache gives %v", own)
	}
	if mustLoad(t, "", vars{"REDIS_URL": "https://cache.test"}).Dependencies[0].Obstacle() == nil {
		t.Error("a REDIS_URL that is not Redis would be probed")
	}
}
