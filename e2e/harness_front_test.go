package e2e

import (
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/testenv"
	"github.com/statusportal/portal/internal/testenv/browser"
)

const frontPath = "/ops/status"

// A front is a real proxy, set up as docs/proxy.md says, with a portal behind it.
type front struct {
	*portal

	// base is the portal's public URL.
	base      string
	transport http.RoundTripper
}

// startFront runs nginx or caddy with only the addresses and paths of its snippet replaced.
func startFront(t *testing.T, program string, with setup) *front {
	t.Helper()
	address, folder := testenv.ReserveAddress(t), t.TempDir()
	f := &front{base: "https://" + address + frontPath, transport: writeCertificate(t, folder)}
	with.env = append(with.env, "PORTAL_BASE_URL="+f.base)
	f.portal = startPortal(t, with)

	local := strings.NewReplacer("127.0.0.1:8080", f.address, "/etc/ssl/example.com", filepath.Join(folder, "tls"),
		"/var/cache/nginx/portal", "cache", "listen 443", "listen "+address, "example.com {", "https://"+address+" {\nbind 127.0.0.1")
	cmd := exec.Command(testenv.Program(t, program), "run", "--adapter", "caddyfile", "--config", "proxy.conf")
	config := "{\nadmin off\nauto_https off\nocsp_stapling off\n}\n" + local.Replace(proxySnippet(t, "caddyfile"))
	if program == "nginx" {
		cmd = exec.Command(cmd.Path, "-p", ".", "-c", "proxy.conf", "-e", "stderr")
		config = strings.Replace(nginxMain, "include portal-gate.conf;", local.Replace(proxySnippet(t, "nginx")), 1)
	}
	cmd.Dir, cmd.Env = folder, []string{"HOME=" + folder}
	must(t, os.WriteFile(filepath.Join(folder, "proxy.conf"), []byte(config), 0o600))
	testenv.StartProcess(t, cmd)
	testenv.WaitUntil(t, program+" serves", func() bool {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, f.base+"/health/ready", nil)
		must(t, err)
		got, err := exchange(&http.Client{Transport: f.transport}, request)
		return err == nil && got.code == http.StatusOK
	})
	return f
}

func proxySnippet(t *testing.T, language string) string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(moduleRoot, "docs", "proxy.md"))
	must(t, err)
	_, rest, _ := strings.Cut(string(page), "```"+language+"\n")
	snippet, _, _ := strings.Cut(rest, "```")
	return snippet
}

// writeCertificate writes httptest's own for loopback, and returns a transport that trusts it.
func writeCertificate(t *testing.T, folder string) http.RoundTripper {
	t.Helper()
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	must(t, err)
	for name, block := range map[string]*pem.Block{
		"tls.crt": {Type: "CERTIFICATE", Bytes: server.Certificate().Raw}, "tls.key": {Type: "PRIVATE KEY", Bytes: key},
	} {
		must(t, os.WriteFile(filepath.Join(folder, name), pem.EncodeToMemory(block), 0o600))
	}
	return server.Client().Transport
}

// visitor returns a new client of the proxy.
func (f *front) visitor() *visitor { return newVisitor(f.t, f.base, f.transport) }

func (f *front) browser() *browser.Browser {
	f.t.Helper()
	b := browser.Start(f.t)
	b.TrustAnyCertificate()
	return b
}

// A visitor keeps its cookies, and follows no redirect.
type visitor struct {
	t      *testing.T
	base   string
	client *http.Client
	// header goes with each request.
	header http.Header
}

func newVisitor(t *testing.T, base string, transport http.RoundTripper) *visitor {
	t.Helper()
	jar, err := cookiejar.New(nil)
	must(t, err)
	return &visitor{t: t, base: base, header: http.Header{}, client: &http.Client{
		Transport: transport, Jar: jar, Timeout: testenv.Patience,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

func (v *visitor) get(route string) answer {
	v.t.Helper()
	return v.ask(http.MethodGet, route, "", "")
}

func (v *visitor) post(route string, form url.Values) answer {
	v.t.Helper()
	return v.ask(http.MethodPost, route, formType, form.Encode())
}

const formType, jsonType = "application/x-www-form-urlencoded", "application/json"

func (v *visitor) ask(method, route, contentType, body string) answer {
	v.t.Helper()
	request, err := http.NewRequestWithContext(v.t.Context(), method, v.base+route, strings.NewReader(body))
	must(v.t, err)
	request.Header, request.Close = v.header.Clone(), true
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	// Not exchange, which holds accepted requests to the API's document: some of these are odd on purpose.
	response, err := v.client.Do(request)
	must(v.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(v.t, err)
	return answer{code: response.StatusCode, header: response.Header, body: string(text)}
}

func (v *visitor) signIn(o *operator) answer {
	v.t.Helper()
	got := v.post("/console/sign-in", url.Values{"email": {o.email}, "password": {o.password}, "code": {o.code(v.t)}})
	wantAnswer(v.t, "a sign-in", got, http.StatusSeeOther)
	return got
}
