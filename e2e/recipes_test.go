package e2e

import (
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/status/gatetest"
	"github.com/statusportal/portal/internal/testenv"
)

// startTablePortal serves the catalog of the gate's table.
func startTablePortal(t *testing.T) *portal {
	t.Helper()
	catalog := gatetest.Catalog()
	var scopes, components []fields
	for _, scope := range catalog.Scopes {
		scopes = append(scopes, fields{"id": scope.ID, "impact": scope.Impact, "paths": append([]string{}, scope.Paths...)})
		components = append(components, fields{"id": scope.ID, "scope": scope.ID})
	}
	// JSON is YAML.
	file, err := json.Marshal(fields{"scopes": scopes, "components": components, "gate": fields{"exemptPaths": catalog.ExemptPaths}})
	must(t, err)
	return startPortal(t, setup{files: map[string]string{"portal.yaml": string(file)}})
}

func onEachRecipe(t *testing.T, test func(*testing.T, recipe)) {
	t.Helper()
	for _, r := range recipes() {
		t.Run(r.program, func(t *testing.T) {
			t.Parallel()
			test(t, r)
		})
	}
}

func isRead(method string) bool {
	return slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, method)
}

// rejects reports that the proxy itself finds a request invalid, and asks nobody.
func (r recipe) rejects(request status.Request) bool {
	if _, err := url.ParseRequestURI(request.Path); err != nil {
		return true
	}
	switch r.program {
	case "nginx":
		return request.Method == "get" || request.Method == "TRACE" || strings.HasPrefix(request.Path, "/..")
	case "traefik":
		return strings.Contains(request.Path, "#")
	default:
		return false
	}
}

// wantProblem checks that the client got a whole refusal, and returns it.
func wantProblem(t *testing.T, got answer) status.Refusal {
	t.Helper()
	wantEqual(t, "the status", got.code, http.StatusServiceUnavailable)
	wantEqual(t, "the type", got.header.Values("Content-Type"), []string{"application/problem+json"})
	wantEqual(t, "Cache-Control", got.header.Values("Cache-Control"), []string{"no-store"})
	refusal := decode[status.Refusal](t, got.body)
	wantEqual(t, "Retry-After", got.header.Values("Retry-After"), []string{strconv.Itoa(refusal.RetryAfterSeconds)})
	return refusal
}

func TestRecipesAnswerTheTable(t *testing.T) {
	t.Parallel()
	onEachRecipe(t, func(t *testing.T, r recipe) {
		for i, named := range gatetest.Situations(time.Now()) {
			t.Run(named.Name, func(t *testing.T) {
				p := startTablePortal(t)
				run := tableRun{recipe: r, token: p.adminToken(), start: time.Now().Truncate(time.Second)}
				situation := gatetest.Situations(run.start)[i]
				run.state = situation.State
				for _, write := range situation.Writes() {
					p.change(write.Route, write.Body)
				}
				byScope := map[string]*gatedApp{}
				for _, c := range situation.Cases {
					scope := c.Request.Scope
					if byScope[scope] == nil {
						byScope[scope] = r.start(t, p.address, scope)
					}
					t.Run(c.Name(), func(t *testing.T) { run.check(t, byScope[scope], c) })
				}
			})
		}
	})
}

// A tableRun is one situation of the table behind one proxy.
type tableRun struct {
	recipe

	token string
	state status.State
	start time.Time
}

func (r tableRun) check(t *testing.T, app *gatedApp, c gatetest.Case) {
	method, path, state := c.Request.Method, c.Request.Path, []string{string(r.state)}
	credential := "X-Portal-Token: wrong"
	if c.Request.Admin {
		credential = "X-Portal-Token: " + r.token
	}
	switch {
	case r.rejects(c.Request):
		if got := app.stops(t, method, path, credential); got.code != http.StatusMethodNotAllowed {
			wantEqual(t, "the status", got.code, http.StatusBadRequest)
		}
	case r.program == "caddy" && path == "/trading#top":
		// Caddy escapes the # for the gate and the application alike, which makes it another path.
		_, arrived := app.passes(t, method, path, credential)
		wantEqual(t, "the path", arrived.target, "/trading%23top")
	case r.program == "traefik" && (c.Want.Allowed || isRead(method)):
		// Traefik asks about no read, and can put no header of the gate's on the application's answer.
		app.passes(t, method, path, credential)
	case c.Want.Allowed:
		got, _ := app.passes(t, method, path, credential)
		wantEqual(t, "the state", got.header.Values(status.StateHeader), state)
	case c.Want.Invalid:
		wantEqual(t, "the status", app.stops(t, method, path, credential).code, map[string]int{"nginx": 500, "caddy": 422, "traefik": 422}[r.program])
	default:
		got := app.stops(t, method, path, credential)
		must(t, c.Want.CheckRefusal(wantProblem(t, got), r.state, time.Since(r.start)))
		wantEqual(t, "the state", got.header.Values(status.StateHeader), state)
	}
}

func TestRecipesLetNoClientSteerTheGate(t *testing.T) {
	t.Parallel()
	onEachRecipe(t, func(t *testing.T, r recipe) {
		const label = `Börse "$uri" {path} 🏦`
		p := startPortal(t, setup{files: map[string]string{"portal.yaml": "scopes: [{id: trading, label: '" + label + "'}]\ncomponents: [{id: api}]"}})
		p.change("/pause-control/activate", fields{"scope": "trading", "reason": "Checking the ledger."})
		app := r.start(t, p.address, "")

		for _, claims := range [][]string{
			{"X-Forwarded-Method: GET"},
			{"X-Forwarded-Uri: /status", "X-Forwarded-Uri: /health"},
			{"Connection: X-Forwarded-Method, X-Forwarded-Uri"},
			{"Connection: Upgrade", "Upgrade: websocket"},
			{"X-Role: ADMIN", "Authorization: Bearer " + p.adminToken(), "Accept: text/html"},
		} {
			wantText(t, "the refusal", wantProblem(t, app.stops(t, "POST", "/trading", claims...)).Detail, label)
		}
		for _, target := range []string{"http://shop.test/trading", "/trading?deny=403", "/trading?scope=all", "/trading.html"} {
			wantEqual(t, "the scope of "+target, wantProblem(t, app.stops(t, "POST", target)).Scope, "trading")
		}
		const target = "/orders?scope=trading&deny=403&page=2"
		for _, method := range []string{"GET", "POST"} {
			_, arrived := app.passes(t, method, target, "Authorization: Bearer shop", "Cookie: cart=7")
			wantEqual(t, "what the application got", []string{arrived.target, arrived.header.Get("Authorization"), arrived.header.Get("Cookie")},
				[]string{target, "Bearer shop", "cart=7"})
		}
	})
}

func TestRecipesLeaveTheApplicationItsOwnFailures(t *testing.T) {
	t.Parallel()
	onEachRecipe(t, func(t *testing.T, r recipe) {
		app := r.start(t, startPortal(t, setup{}).address, "")
		for _, code := range []int{403, 500, 502} {
			got, _ := app.request(t, "POST", "/orders", "Answer-With: "+strconv.Itoa(code))
			wantEqual(t, "the status", got.code, code)
		}
		app.server.Close()
		for _, method := range []string{"GET", "POST"} {
			wantEqual(t, "the status with the application down", app.stops(t, method, "/orders").code, http.StatusBadGateway)
		}
	})
}

func TestRecipesPassWebSocketsAndLargeBodies(t *testing.T) {
	t.Parallel()
	onEachRecipe(t, func(t *testing.T, r recipe) {
		p := startPortal(t, setup{})
		app := r.start(t, p.address, "")
		wantEcho := func() {
			conn, response, err := websocket.DefaultDialer.DialContext(t.Context(), "ws://"+app.proxy+"/echo", nil)
			must(t, err)
			defer response.Body.Close()
			defer conn.Close()
			must(t, conn.SetReadDeadline(time.Now().Add(testenv.Patience)))
			must(t, conn.WriteMessage(websocket.TextMessage, []byte("hello")))
			_, echo, err := conn.ReadMessage()
			must(t, err)
			wantEqual(t, "the echo", string(echo), "hello")
		}
		wantEcho()

		const size = 2 << 20
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+app.proxy+"/upload", strings.NewReader(strings.Repeat("x", size)))
		must(t, err)
		request.Header.Set("Request-Id", "upload")
		response, err := (&http.Client{Timeout: testenv.Patience}).Do(request)
		must(t, err)
		defer response.Body.Close()
		stored, _ := app.arrivals.Load("upload")
		arrived, ok := stored.(*arrival)
		if !ok {
			t.Fatalf("the upload did not pass: %s", response.Status)
		}
		wantEqual(t, "the upload's size", len(arrived.body), size)

		p.kill()
		wantEcho()
	})
}

func TestRecipesWithAnotherServerInThePortalsPlace(t *testing.T) {
	t.Parallel()
	onEachRecipe(t, func(t *testing.T, r recipe) {
		var code atomic.Int64
		code.Store(http.StatusNoContent)
		other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/login")
			w.Header().Set("Retry-After", "120")
			w.WriteHeader(int(code.Load()))
		}))
		defer other.Close()
		app := r.start(t, other.Listener.Addr().String(), "")

		codes := []int{200, 301, 302, 308, 400, 401, 403, 404, 429, 501}
		// Traefik can tell the gate's answers only by their status.
		if r.program != "traefik" {
			codes = append(codes, 422, 503)
		}
		for _, answer := range codes {
			t.Run(strconv.Itoa(answer), func(t *testing.T) {
				code.Store(int64(answer))
				app.passes(t, "GET", "/orders")
				r.wantOutageRefusal(t, app.stops(t, "POST", "/orders"))
			})
		}
	})
}

func TestRecipesTakeTheDocumentedCORSHeaders(t *testing.T) {
	t.Parallel()
	const name, origin = "Access-Control-Allow-Origin", "https://app.example.com"
	after := func(line, added string) []string { return []string{line, line + "\n" + added} }
	onEachRecipe(t, func(t *testing.T, r recipe) {
		r.edits = map[string][]string{
			"nginx": after("if ($portal_verdict = refuse) {", "add_header "+name+" "+origin+" always;"),
			"caddy": append(after("handle_response @refused {", "header "+name+" "+origin), after("handle @write {", "header "+name+" "+origin)...),
			"traefik": append(after("\n  middlewares:", "    cors: {headers: {customResponseHeaders: {"+name+": '"+origin+"'}}}"),
				"[ask-gate,", "[cors, ask-gate,"),
		}[r.program]
		p := startPortal(t, setup{})
		p.change("/status/maintenance", fields{"reason": "An upgrade."})
		app := r.start(t, p.address, "")
		wantEqual(t, "the origin of a refusal", app.stops(t, "POST", "/orders").header.Values(name), []string{origin})
		p.kill()
		wantEqual(t, "the origin with the portal down", app.stops(t, "POST", "/orders").header.Values(name), []string{origin})
	})
}

func TestRecipesLeaveNginxItsAccessRules(t *testing.T) {
	t.Parallel()
	nginx := recipes()[0]
	nginx.edits = []string{"location / {", "location / { deny all;"}
	app := nginx.start(t, startPortal(t, setup{}).address, "")
	for _, method := range []string{"GET", "POST"} {
		wantEqual(t, "the status", app.stops(t, method, "/orders").code, http.StatusForbidden)
	}
}

// wantOutageRefusal checks the 503 that a recipe gives in the portal's place.
func (r recipe) wantOutageRefusal(t *testing.T, got answer) {
	t.Helper()
	wantEqual(t, "the status", got.code, http.StatusServiceUnavailable)
	wantEqual(t, "Retry-After", got.header.Values("Retry-After"), []string{"5"})
	// Traefik cannot write a body of its own.
	if r.program != "traefik" {
		wantEqual(t, "the state", wantProblem(t, got).State, "unknown")
	}
}

func TestRecipesWithThePortalStopped(t *testing.T) {
	t.Parallel()
	onEachRecipe(t, func(t *testing.T, r recipe) {
		p := startPortal(t, setup{})
		app, credential := r.start(t, p.address, ""), "X-Portal-Token: "+p.adminToken()
		app.passes(t, "POST", "/orders")

		p.kill()
		for _, situation := range gatetest.Situations(time.Now()) {
			for _, c := range situation.Cases {
				t.Run(c.Name(), func(t *testing.T) {
					switch method, path := c.Request.Method, c.Request.Path; {
					case r.rejects(c.Request):
						app.stops(t, method, path, credential)
					case isRead(method):
						app.passes(t, method, path, credential)
					default:
						r.wantOutageRefusal(t, app.stops(t, method, path, credential))
					}
				})
			}
		}

		p.start()
		app.passes(t, "POST", "/orders")
	})
}

func TestRecipesWithAPortalThatFails(t *testing.T) {
	t.Parallel()
	onEachRecipe(t, func(t *testing.T, r recipe) {
		address := testenv.ReserveAddress(t)
		app := r.start(t, address, "")
		wantOnlyReads := func() {
			app.passes(t, "GET", "/orders")
			r.wantOutageRefusal(t, app.stops(t, "POST", "/orders"))
		}

		// Until it is served, a listener is a portal that hangs.
		listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
		must(t, err)
		broken := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusInternalServerError)
		})}}
		defer broken.Close()
		wantOnlyReads()

		broken.Start()
		wantOnlyReads()
	})
}
