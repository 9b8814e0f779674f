package e2e

import (
	"compress/gzip"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/statusportal/portal/internal/testenv"
)

func TestEveryPostRouteIsGivenTheSecret(t *testing.T) {
	t.Parallel()
	for _, route := range routesOf(http.MethodPost) {
		if !slices.ContainsFunc(plantings(), func(p planting) bool { return p.route == route }) {
			t.Errorf("POST %s has no row in plantings", route)
		}
	}
}

// A planter gives one secret to a portal in every way, and looks for it in all that comes out.
type planter struct {
	*portal

	admin *visitor
	// secret is a payment provider's key that would also pass for an id, and core its random part.
	secret, core string
	keys         int
	// incident is the id of the last that a planting opened.
	incident string
}

func (p *planter) wantClean(where, text string) {
	p.t.Helper()
	// PostgreSQL prints binary columns in hex.
	wantNoText(p.t, where, strings.ToLower(text), p.core, hex.EncodeToString([]byte(p.core)))
}

// typedBack matches where a form's controls, and a job's decision, return to the sender what they sent.
var typedBack = regexp.MustCompile(`(?s)<input [^>]*>|<textarea .*?</textarea>|<option [^>]*selected>[^<]*|<span data-zone>[^<]*|"jobType":"\w+"`)

// submit also presses a form's button that publishes, if the form comes back with one.
func (p *planter) submit(path, body string) answer {
	p.t.Helper()
	p.keys++
	p.admin.header.Set("Idempotency-Key", fmt.Sprint(p.secret, p.keys))
	// From one address, the failed sign-ins would be slowed.
	p.admin.header.Set("X-Forwarded-For", fmt.Sprintf("%s, 203.0.113.%d", p.secret, p.keys%250))
	got := p.admin.ask(http.MethodPost, path, typeFor(path), body)
	p.wantClean("the answer to "+path+" "+body, fmt.Sprint(got.header)+typedBack.ReplaceAllString(got.body, ""))
	if got.code >= http.StatusInternalServerError {
		p.t.Errorf("%s answers %s with %d", path, body, got.code)
	}
	if button := regexp.MustCompile(`name="publish" value="(\w+)"`).FindStringSubmatch(got.body); button != nil && !strings.Contains(body, "&publish=") {
		return p.submit(path, body+"&confirm=on&publish="+button[1])
	}
	return got
}

// placeholders fills in the secret and the ids that plantings name.
func (p *planter) placeholders() *strings.Replacer {
	p.t.Helper()
	find := func(route, pattern string) string {
		found := regexp.MustCompile(pattern).FindAllStringSubmatch(p.admin.get(route).body, -1)
		if len(found) == 0 {
			return "none"
		}
		return found[len(found)-1][1]
	}
	series := find("/status/maintenance/series", `"id":"(rs-\d+)"`)
	return strings.NewReplacer("SECRET", p.secret, "SERIES", series, "OCCURRENCE", series+time.Now().UTC().AddDate(0, 0, 2).Format("-20060102"),
		"WINDOW", find("/status", `"id":"(mw-[^"]+)"`), ":id", p.incident, ":token", p.secret, ":secret", p.secret,
		":update", find("/incidents/"+p.incident+"/timeline", `"id":"([^"]+)"`))
}

// plant sends the good request, and then the same with the secret in each other place.
func (p *planter) plant(row planting) {
	p.t.Helper()
	fill := p.placeholders()
	path := fill.Replace(row.route)
	got := p.submit(path, fill.Replace(row.body))
	if got.code == http.StatusCreated {
		p.incident = decode[struct{ ID string }](p.t, got.body).ID
	} else if row.route == "/console/incidents/new" {
		p.incident = filepath.Base(got.header.Get("Location"))
	}
	if (got.code >= http.StatusBadRequest) != row.isRefused {
		p.t.Errorf("%s answers its planting with %d: %.300s", path, got.code, regexp.MustCompile(`(?s).*role="alert"`).ReplaceAllString(got.body, ""))
	}

	value, planted, extra := regexp.MustCompile(`=([^&]*)`), "SECRET", row.body+"&SECRET=1"
	if typeFor(path) == jsonType {
		value, planted, extra = regexp.MustCompile(`: \[?("[^"]*"|null)`), `"SECRET"`, `{"SECRET": 1, `+row.body[1:]
	}
	for _, at := range value.FindAllStringSubmatchIndex(row.body, -1) {
		if !strings.Contains(row.body[at[2]:at[3]], "SECRET") {
			p.submit(path, fill.Replace(row.body[:at[2]]+planted+row.body[at[3]:]))
		}
	}
	if path != row.route {
		p.submit(pathParameter.ReplaceAllString(row.route, p.secret), fill.Replace(row.body))
	}
	p.submit(path+"?"+p.secret+"="+p.secret, fill.Replace(extra))
}

// plantInReads gives the secret to each route as every parameter, and to the gate as all that it takes.
func (p *planter) plantInReads() {
	p.t.Helper()
	query := url.Values{}
	for name := range strings.FieldsSeq("id scope componentId source month page before state template kind refresh") {
		query.Set(name, p.secret)
	}
	for _, route := range append(routesOf(http.MethodGet), "/:nowhere", "/gate") {
		path := pathParameter.ReplaceAllString(route, p.secret) + "?" + query.Encode()
		got := p.admin.get(path)
		p.wantClean("the answer to "+path, fmt.Sprint(got.header)+typedBack.ReplaceAllString(got.body, ""))
	}
}

func (p *planter) plantInCommands() {
	p.t.Helper()
	// Its ids are no text: they are kept, so that old links work.
	export := p.t.TempDir()
	must(p.t, os.WriteFile(filepath.Join(export, "summary.json"), []byte(strings.ReplaceAll(`{
		"page": {"id": "abc123", "name": "SECRET", "url": "https://example.com/SECRET"},
		"components": [{"id": "abc123", "name": "SECRET", "description": "SECRET", "status": "operational"}],
		"incidents": [{"id": "abc123", "name": "Imported SECRET", "status": "resolved", "impact": "minor", "shortlink": "SECRET",
			"created_at": "2024-01-01T00:00:00Z", "resolved_at": "2024-01-01T01:00:00Z",
			"incident_updates": [{"id": "abc123", "status": "resolved", "body": "SECRET", "created_at": "2024-01-01T01:00:00Z"}]}]}`, "SECRET", p.secret)), 0o600))

	for line, wantSuccess := range map[string]bool{
		"pause payments --reason SECRET": true, "resume payments --reason SECRET": true, "pause SECRET --reason Halted": false,
		"maintenance start --reason SECRET": true, "maintenance clear --reason SECRET": true, "release SECRET": false,
		"maintenance run --reason SECRET --settle 0s -- /bin/sh -c : SECRET": true,
		"token create --name SECRET --role SERVICE":                          false,
		"token revoke SECRET": false, "user add --email SECRET --role ADMIN": false, "user remove SECRET": false,
		"import statuspage " + export: true,
	} {
		cmd := p.command(strings.Fields(strings.ReplaceAll(line, "SECRET", p.secret))...)
		cmd.Env, cmd.Stdin = slices.Concat(cmd.Env, []string{"PORTAL_URL=" + p.url(""), "PORTAL_TOKEN=" + p.adminToken()}), strings.NewReader(p.secret+"\n")
		printed, err := cmd.CombinedOutput()
		if p.wantClean("what portal "+line+" prints", string(printed)); (err == nil) != wantSuccess {
			p.t.Errorf("portal %s ends with %v: %s", line, err, printed)
		}
	}
}

func (p *planter) backup() string {
	p.t.Helper()
	name := filepath.Join(p.t.TempDir(), "portal.backup")
	output(p.t, p.command("backup", name))
	file, err := os.Open(name)
	must(p.t, err)
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	must(p.t, err)
	content, err := io.ReadAll(unpacked)
	must(p.t, err)
	return string(content)
}

// startReceiver takes webhooks, and returns its URL and a way to read all that it was sent.
func startReceiver(t *testing.T) (address string, received func(path string) string) {
	t.Helper()
	var (
		mu     sync.Mutex
		byPath = make(map[string]string)
	)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body) // What is cut off is sent again.
		mu.Lock()
		defer mu.Unlock()
		byPath[request.URL.Path] += fmt.Sprintln(request.Header, string(body))
	}))
	t.Cleanup(server.Close)
	return server.URL, func(path string) string {
		mu.Lock()
		defer mu.Unlock()
		return byPath[path]
	}
}

func TestAPlantedSecretIsFoundNowhere(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, database setup) {
		const reader, last = "reader@example.com", "That was all"
		inbox := testenv.StartSMTP(t, testenv.SMTPOptions{})
		hooks, received := startReceiver(t)
		with := configured(`
trustedProxies: [127.0.0.1]
rateLimit: {rate: 100000, burst: 100000}
email: {url: "${SMTP_URL}", from: status@example.com}
notify: [{type: webhook, url: "${HOOK}"}, {type: slack, url: "${SLACK}"}, {type: discord, url: "${DISCORD}"}]
`, "SMTP_URL="+inbox.URL(), "HOOK="+hooks+"/webhook", "SLACK="+hooks+"/slack", "DISCORD="+hooks+"/discord")
		with.postgres = database.postgres
		p := &planter{portal: startPortal(t, with), core: "4x7" + strings.ToLower(rand.Text())}
		p.secret, p.admin = "sk_live_"+p.core, newVisitor(t, p.url(""), nil)

		ada := p.addOperator("ada@example.com", "ADMIN")
		p.admin.signIn(ada)
		p.admin.post("/subscribe", url.Values{"email": {reader}})
		p.admin.post("/subscribe/confirm/"+inbox.Await(reader, 1).Token("/subscribe/confirm/"), nil)
		p.admin.header.Set("Authorization", "Bearer "+p.adminToken())
		p.admin.header.Set("X-Forwarded-Method", http.MethodPost)
		p.admin.header.Set("X-Forwarded-Uri", "/trading/"+p.secret)
		for name := range strings.FieldsSeq("User-Agent Referer X-Portal-Token X-Request-Id If-None-Match") {
			p.admin.header.Set(name, p.secret)
		}

		pushes := p.openSocket()
		for _, row := range plantings() {
			p.plant(row)
			// Later plantings undo this one.
			p.wantClean("what the public sees after "+row.route, p.publicAnswers())
			revision := p.publicView().Revision
			for pushes.revision < revision {
				pushes.next()
			}
		}
		p.admin.signIn(ada)
		p.plantInCommands()
		p.plantInReads()
		wantAnswer(t, "the secret as a token", p.ask(p.secret, http.MethodGet, "/metrics", nil), http.StatusUnauthorized)

		// Notices go out in order, so all have once this one has.
		p.submit("/incidents", `{"title": "`+last+`", "message": "Bye."}`)
		for _, path := range []string{"/webhook", "/slack", "/discord"} {
			testenv.WaitUntil(t, path+" has the last notice", func() bool { return strings.Contains(received(path), last) })
			p.wantClean("what "+path+" was sent", received(path))
		}
		testenv.WaitUntil(t, "the last mail is there", func() bool { return strings.Contains(fmt.Sprint(inbox.Mails()), last) })
		p.wantClean("the mail", fmt.Sprint(inbox.Mails()))
		p.wantClean("the pushes", pushes.heard.String())
		for route, got := range p.admin.crawl(append(plainRoutes(), "/history?month=2024-01")...) {
			p.wantClean(route, fmt.Sprint(got.header, got.body))
		}
		for where, text := range map[string]string{"what is stored": p.stored(), "the backup": p.backup()} {
			wantText(t, where, text, last, "Imported")
			p.wantClean(where, text)
		}
		p.wantClean("the log", p.log())
	})
}
