package e2e

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/statusportal/portal/internal/testenv"
)

// A recipe is a folder of examples/, which is named after its proxy's program.
type recipe struct {
	program string
	args    []string
	// gateURL ends the gate's address in the files, and scopedURL is that with a scope for its %s.
	gateURL, scopedURL string
	// edits are pairs of old and new text, as an operator would change the files.
	edits []string
}

func recipes() []recipe {
	return []recipe{
		{"nginx", []string{"-p", ".", "-c", "nginx.conf", "-e", "stderr"}, "/gate?deny=403;", "/gate?deny=403&scope=%s;", nil},
		{"caddy", []string{"run", "--config", "Caddyfile"}, "/gate?\n", "/gate?scope=%s\n", nil},
		{"traefik", []string{"--configFile=traefik.yml"}, "/gate\n", "/gate?scope=%s\n", nil},
	}
}

// nginxMain stands in for the nginx.conf that includes the recipe. It keeps nginx
// to one process and its own folder, and changes no default that the recipe meets.
const nginxMain = `daemon off; master_process off; pid nginx.pid;
events {}
http {
	access_log off;
	client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; scgi_temp_path temp; uwsgi_temp_path temp;
	include portal-gate.conf;
}`

// A gatedApp is an application behind a real proxy. It answers 200, or the
// status that a request's Answer-With header names. At /echo, it has a WebSocket.
type gatedApp struct {
	proxy  string
	server *httptest.Server
	// arrivals holds each *arrival by its request's id.
	arrivals sync.Map
}

// An arrival is a request as the application got it.
type arrival struct {
	method, target, body string
	header               http.Header
}

// start runs the recipe with only its addresses and edits replaced. A scope, if any, is added to the gate's.
func (r recipe) start(t *testing.T, portalAddress, scope string) *gatedApp {
	t.Helper()
	cmd := exec.Command(testenv.Program(t, r.program), r.args...)
	cmd.Dir = t.TempDir()
	cmd.Env = []string{"HOME=" + cmd.Dir}

	app := &gatedApp{proxy: testenv.ReserveAddress(t)}
	app.server = httptest.NewServer(app)
	t.Cleanup(app.server.Close)
	addresses := []string{
		":8000", strings.TrimPrefix(app.proxy, "127.0.0.1"),
		"127.0.0.1:8001", testenv.ReserveAddress(t),
		"127.0.0.1:8080", portalAddress,
		"127.0.0.1:3000", app.server.Listener.Addr().String(),
	}
	if scope != "" {
		addresses = append(addresses, r.gateURL, fmt.Sprintf(r.scopedURL, scope))
	}
	files, err := filepath.Glob(filepath.Join(moduleRoot, "examples", r.program, "*"))
	must(t, err)
	for _, file := range files {
		shipped, err := os.ReadFile(file)
		must(t, err)
		local := strings.NewReplacer(append(addresses, r.edits...)...).Replace(string(shipped))
		must(t, os.WriteFile(filepath.Join(cmd.Dir, filepath.Base(file)), []byte(local), 0o600))
	}
	if r.program == "nginx" {
		must(t, os.WriteFile(filepath.Join(cmd.Dir, "nginx.conf"), []byte(nginxMain), 0o600))
	}

	testenv.StartProcess(t, cmd)
	testenv.WaitUntil(t, r.program+" serves", func() bool {
		// Traefik listens before it has routes, and answers 404 until then.
		got, err := send(t.Context(), http.MethodPost, "http://"+app.proxy+"/", "", nil)
		return err == nil && got.code != http.StatusNotFound
	})
	return app
}

func (a *gatedApp) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if request.URL.Path == "/echo" {
		echoOnce(w, request)
		return
	}
	body, _ := io.ReadAll(request.Body) // The tests that send a body compare it.
	a.arrivals.Store(request.Header.Get("Request-Id"), &arrival{request.Method, request.RequestURI, string(body), request.Header})
	code := http.StatusOK
	_, _ = fmt.Sscan(request.Header.Get("Answer-With"), &code)
	w.WriteHeader(code)
}

func echoOnce(w http.ResponseWriter, request *http.Request) {
	conn, err := new(websocket.Upgrader).Upgrade(w, request, nil)
	if err != nil {
		return
	}
	defer conn.Close()
	if kind, message, err := conn.ReadMessage(); err == nil {
		_ = conn.WriteMessage(kind, message) // The client misses a lost echo.
	}
}

// sentBody goes with every request, to show that asking the gate does not use it up.
const sentBody = "amount=7"

// request sends its arguments byte for byte, which net/http would not. The
// arrival is nil if the request did not reach the application.
func (a *gatedApp) request(t *testing.T, method, target string, headerLines ...string) (answer, *arrival) {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", a.proxy)
	must(t, err)
	defer conn.Close()
	must(t, conn.SetDeadline(time.Now().Add(testenv.Patience)))

	id := rand.Text()
	lines := append([]string{method + " " + target + " HTTP/1.1", "Host: shop.test", "Request-Id: " + id}, headerLines...)
	_, err = fmt.Fprintf(conn, "%s\r\nContent-Length: %d\r\n\r\n%s", strings.Join(lines, "\r\n"), len(sentBody), sentBody)
	must(t, err)
	response, err := http.ReadResponse(bufio.NewReader(conn), &http.Request{Method: method})
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)

	stored, _ := a.arrivals.Load(id)
	arrived, _ := stored.(*arrival)
	return answer{code: response.StatusCode, header: response.Header, body: string(body)}, arrived
}

// passes sends a request that must reach the application whole, but for the portal's token.
func (a *gatedApp) passes(t *testing.T, method, target string, headerLines ...string) (answer, *arrival) {
	t.Helper()
	got, arrived := a.request(t, method, target, headerLines...)
	if arrived == nil || got.code != http.StatusOK {
		t.Fatalf("%s %s did not pass: %d %s", method, target, got.code, got.body)
	}
	wantEqual(t, "the method", arrived.method, method)
	wantEqual(t, "the body", arrived.body, sentBody)
	wantEqual(t, "the token that the application got", arrived.header.Values("X-Portal-Token"), nil)
	return got, arrived
}

// stops sends a request that must neither reach the application nor seem to succeed.
func (a *gatedApp) stops(t *testing.T, method, target string, headerLines ...string) answer {
	t.Helper()
	got, arrived := a.request(t, method, target, headerLines...)
	if arrived != nil || got.code < http.StatusBadRequest {
		t.Fatalf("%s %s was not stopped: the client got %d, and the application %+v", method, target, got.code, arrived)
	}
	return got
}
