package e2e

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/statusportal/portal/domain/signature"
	"github.com/statusportal/portal/examples/signed/envelope"
	"github.com/statusportal/portal/internal/testenv"
)

const adoptedPolicy = "adopted the portal's policy"

// buildSigned puts the example beside the portal's binary, once for all tests.
var buildSigned = sync.OnceValues(func() ([]byte, error) {
	build := exec.Command("go", "build", "-buildvcs=false", "-o", filepath.Dir(binary), "./examples/signed")
	build.Dir, build.Env = moduleRoot, append(os.Environ(), "CGO_ENABLED=0")
	return build.CombinedOutput()
})

func signedCommand(tb testing.TB, args ...string) *exec.Cmd {
	tb.Helper()
	if printed, err := buildSigned(); err != nil {
		tb.Fatalf("build the example: %v\n%s", err, printed)
	}
	cmd := exec.Command(filepath.Join(filepath.Dir(binary), "signed"), args...)
	cmd.Env = []string{}
	return cmd
}

// An instance is a running "signed serve".
type instance struct {
	*testenv.Process

	t   testing.TB
	url string
}

func startInstance(tb testing.TB, token string, args ...string) instance {
	tb.Helper()
	cmd := signedCommand(tb, append([]string{"serve", "-listen", "127.0.0.1:0"}, args...)...)
	cmd.Env = []string{"PORTAL_TOKEN=" + token}
	process := testenv.StartProcess(tb, cmd)
	return instance{Process: process, t: tb, url: process.WaitForOutput(`Serving at (\S+)/\n`)}
}

// startFleet returns two instances of the source "payments" that have heard their portal.
func startFleet(tb testing.TB, portalURL, token string, args ...string) (a, b instance) {
	tb.Helper()
	args = append([]string{"-portal", portalURL, "-source", "payments"}, args...)
	a, b = startInstance(tb, token, args...), startInstance(tb, token, args...)
	a.WaitForOutput(adoptedPolicy)
	b.WaitForOutput(adoptedPolicy)
	return a, b
}

func (p *portal) serviceToken() string {
	p.t.Helper()
	return output(p.t, p.command("token", "create", "--name", "fleet", "--role", "SERVICE"))
}

// A signatory names one key, and signs with that or another.
type signatory struct {
	id     signature.Identity
	signer signature.Signer
}

func newSignatory(tb testing.TB, kind signature.Type) signatory {
	tb.Helper()
	var key crypto.Signer
	var err error
	if kind == signature.TypeEd25519 {
		_, key, err = ed25519.GenerateKey(rand.Reader)
	} else {
		key, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	}
	must(tb, err)
	id, err := signature.NewIdentity(key.Public())
	must(tb, err)
	signer, err := signature.NewSigner(key)
	must(tb, err)
	return signatory{id, signer}
}

func forgerOf(tb testing.TB, owner signatory) signatory {
	tb.Helper()
	return signatory{id: owner.id, signer: newSignatory(tb, owner.id.Type()).signer}
}

// post keeps its connection, unlike [exchange], as some tests send thousands.
func (i instance) post(from signatory, route, body string) answer {
	i.t.Helper()
	request, err := envelope.NewRequest(i.t.Context(), i.url+route, []byte(body), from.id, from.signer)
	must(i.t, err)
	response, err := (&http.Client{Timeout: testenv.Patience}).Do(request)
	must(i.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(i.t, err)
	return answer{code: response.StatusCode, header: response.Header, body: string(text)}
}

// forge sends forgeries, each of which must be judged and rejected.
func (i instance) forge(forger signatory, times int) {
	i.t.Helper()
	for n := range times {
		if got := i.post(forger, "/orders", "pay 500"); got.code != http.StatusUnauthorized {
			i.t.Fatalf("forgery %d is answered with %d: %s", n+1, got.code, got.body)
		}
	}
}

// transitions returns those in the audit log, each as "level reason".
func (i instance) transitions() (list []string) {
	for _, match := range regexp.MustCompile(`op=escalation .* level=(\w+) reason=(\w+)`).FindAllStringSubmatch(i.Output(), -1) {
		list = append(list, match[1]+" "+match[2])
	}
	return list
}

// waitForLevel returns the first principal that has reached a level.
func (i instance) waitForLevel(level string) string {
	i.t.Helper()
	return i.WaitForOutput(`op=escalation principal=(\w+) .* level=` + level)
}

func (i instance) waitForPolicies(count int) {
	i.t.Helper()
	testenv.WaitUntil(i.t, "the instance has the new policy", func() bool { return strings.Count(i.Output(), adoptedPolicy) >= count })
}

func (i instance) metrics() string {
	i.t.Helper()
	got, err := send(i.t.Context(), http.MethodGet, i.url+"/metrics", "", nil)
	must(i.t, err)
	return got.body
}

// metric returns the first series of a name.
func (i instance) metric(name string) float64 {
	i.t.Helper()
	match := regexp.MustCompile(`(?m)^` + name + `(?:\{.*\})? (\S+)$`).FindStringSubmatch(i.metrics())
	if match == nil {
		i.t.Fatalf("there is no metric %s", name)
	}
	value, err := strconv.ParseFloat(match[1], 64)
	must(i.t, err)
	return value
}
