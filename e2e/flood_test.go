package e2e

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

const (
	mebibyte = 1 << 20
	// crowd is how many connections misbehave at once. A mebibyte kept for each would be far past mostGrowth.
	crowd      = 300
	mostGrowth = 160 * mebibyte
)

// A siege is a portal that must keep answering visitors, in bounded memory.
type siege struct {
	*portal

	calmMemory float64
}

func startSiege(t *testing.T) *siege {
	t.Helper()
	if runtime.GOOS != "linux" {
		testenv.Missing(t, "Linux, to read the resident memory")
	}
	// The rate limit would stop the visitors too, as all come from one address.
	s := &siege{portal: startPortal(t, configured(`
rateLimit: {rate: 1000000, burst: 1000000}
email: {url: "${SMTP_URL}", from: status@example.com}`, "SMTP_URL="+testenv.StartSMTP(t, testenv.SMTPOptions{}).URL()))}
	s.calmMemory = s.memory()
	s.startLoad(func(*status.PublicView) error { return nil })
	return s
}

func (s *siege) memory() float64 {
	s.t.Helper()
	_, rest, _ := strings.Cut(s.metrics(), "\nprocess_resident_memory_bytes ")
	line, _, _ := strings.Cut(rest, "\n")
	size, err := strconv.ParseFloat(line, 64)
	must(s.t, err)
	return size
}

func (s *siege) wantBoundedMemory(after string) {
	s.t.Helper()
	grown := s.memory() - s.calmMemory
	if grown > mostGrowth {
		s.t.Fatalf("the portal has grown by %.0f MiB after %s", grown/mebibyte, after)
	}
}

// dial returns a connection that is closed when the test ends.
func (s *siege) dial() net.Conn {
	s.t.Helper()
	conn, err := new(net.Dialer).DialContext(s.t.Context(), "tcp", s.address)
	must(s.t, err)
	s.t.Cleanup(func() { _ = conn.Close() })
	must(s.t, conn.SetDeadline(time.Now().Add(testenv.Patience)))
	return conn
}

// occupy sends the requests in turn, one on each connection of a crowd, and reads nothing.
func (s *siege) occupy(requests ...string) (conns []net.Conn) {
	s.t.Helper()
	var senders sync.WaitGroup
	for i := range crowd {
		conn := s.dial()
		// The portal may hang up on it, which is one way to cope.
		senders.Go(func() { _, _ = io.WriteString(conn, requests[i%len(requests)]) })
		conns = append(conns, conn)
	}
	senders.Wait()
	return conns
}

// statusFor sends a request as it is, and returns the status, which may come before all is sent.
func (s *siege) statusFor(head, body string) int {
	s.t.Helper()
	conn := s.dial()
	defer conn.Close()
	go func() { _, _ = io.Copy(conn, io.MultiReader(strings.NewReader(head), strings.NewReader(body))) }()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		s.t.Fatalf("no answer to %q: %v", head, err)
	}
	defer response.Body.Close()
	return response.StatusCode
}

// postHead returns the head of a POST. A negative length is chunked.
func postHead(path, contentType string, length int, headerLines ...string) string {
	framing := "Content-Length: " + strconv.Itoa(length)
	if length < 0 {
		framing = "Transfer-Encoding: chunked"
	}
	lines := append([]string{"POST " + path + " HTTP/1.1", "Host: portal.test", "Content-Type: " + contentType, framing}, headerLines...)
	return strings.Join(lines, "\r\n") + "\r\n\r\n"
}

func typeFor(path string) string {
	if strings.HasPrefix(path, "/console") || strings.Contains(path, "subscri") {
		return formType
	}
	return jsonType
}

func TestEveryPostRouteSurvivesHugeAndDeepBodies(t *testing.T) {
	t.Parallel()
	s := startSiege(t)
	signedIn := newVisitor(t, s.url(""), nil).signIn(s.addOperator("ada@example.com", "ADMIN"))
	cookie, _, _ := strings.Cut(signedIn.header.Get("Set-Cookie"), ";")

	huge := "reason=" + strings.Repeat("x", 2*mebibyte)
	endless := fmt.Sprintf("%x\r\n%s", 1<<40, huge)
	multipart := "--b\r\nContent-Disposition: form-data; name=\"reason\"; filename=\"r\"\r\n\r\n" + huge + "\r\n--b--\r\n"
	deep := strings.Repeat("[", mebibyte/4) + strings.Repeat("]", mebibyte/4)
	// These read no body, or first look for what their path names.
	indifferent := []string{"/heartbeats/:id", "/subscribe/confirm/:token", "/unsubscribe/:token"}

	for _, route := range routesOf(http.MethodPost) {
		path, admin := pathParameter.ReplaceAllString(route, "x"), []string{"Authorization: Bearer " + s.adminToken(), "Cookie: " + cookie}
		if route == "/console/sign-out" {
			admin = nil
		}
		for framing, code := range map[string]int{
			"huge":    s.statusFor(postHead(path, typeFor(path), len(huge), admin...), huge),
			"endless": s.statusFor(postHead(path, typeFor(path), -1, admin...), endless),
		} {
			if code != http.StatusRequestEntityTooLarge && (!slices.Contains(indifferent, route) || code >= 500) {
				t.Errorf("%s answers a body that is %s with %d", route, framing, code)
			}
		}
		others := map[string]string{multipart: "multipart/form-data; boundary=b", strings.Repeat("a&", mebibyte/2): formType}
		if typeFor(path) == jsonType {
			for _, start := range []string{`{"reason":`, `{"alerts":`, `{"events":[{"err":`} {
				others[start+deep+"}"] = jsonType
			}
		}
		for body, contentType := range others {
			if code := s.statusFor(postHead(path, contentType, len(body), admin...), body); code >= http.StatusInternalServerError {
				t.Errorf("%s answers %.30q with %d", route, body, code)
			}
		}
	}
	s.wantBoundedMemory("the bodies")
	wantEqual(t, "the history", s.triggers(), []status.Trigger{status.SystemInit})
	wantNoText(t, "the log", s.log(), "level=ERROR")
}

func TestSlowSendersHoldLittleAndKeepNobodyOut(t *testing.T) {
	t.Parallel()
	s := startSiege(t)
	slowHeads := s.occupy("GET / HTTP/1.1\r\nHost: portal.test\r\nPadding: " + strings.Repeat("x", 30_000))

	var unfinished []string
	for _, path := range []string{"/auth/login", "/gate/job", "/console/sign-in", "/console/enrol/x", "/console/pause", "/subscribe", "/subscription/x"} {
		unfinished = append(unfinished, postHead(path, typeFor(path), mebibyte)+strings.Repeat("x", mebibyte-1))
	}
	s.occupy(unfinished...)
	large := `{"jobType": "` + strings.Repeat("x", 20_000) + `"}`
	testenv.WaitUntil(t, "a stranger's large body finds no room", func() bool {
		return s.statusFor(postHead("/gate/job", jsonType, len(large)), large) == http.StatusTooManyRequests
	})

	long := strings.Repeat("Sorry. ", 10_000)
	console := s.signIn(s.addOperator("ada@example.com", "ADMIN"))
	wantAnswer(t, "a long form", console.post("/console/incidents/new", url.Values{"title": {"Slow"}, "message": {long}}), http.StatusOK)
	wantAnswer(t, "a long write", s.asAdmin(http.MethodPost, "/incidents", fields{"title": "Slow", "message": long}), http.StatusCreated)
	wantAnswer(t, "a worker's question", s.ask("", http.MethodPost, "/gate/job", fields{"jobType": "settle"}), http.StatusOK)

	if _, err := io.ReadAll(slowHeads[0]); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("a connection that never finishes its headers stays open")
	}
	s.wantBoundedMemory("slow senders")
}

func TestReadersThatNeverReadHoldLittle(t *testing.T) {
	t.Parallel()
	s := startSiege(t)
	pauseAtLength := func(i int) {
		s.change("/pause-control/activate", fields{"scope": "trading", "reason": strings.Repeat("Sorry. ", 1400) + strconv.Itoa(i)})
	}
	pauseAtLength(0)
	s.occupy(
		strings.Repeat("GET / HTTP/1.1\r\nHost: portal.test\r\n\r\n", 200),
		"GET /ws/status HTTP/1.1\r\nHost: portal.test\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"+
			"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n")
	for i := range 50 {
		pauseAtLength(i)
	}
	reader := s.openSocket()
	s.change("/pause-control/resume", fields{"scope": "trading"})
	reader.waitFor(status.Operational)
	s.wantBoundedMemory("readers that never read")
}

func TestAFloodOfSignInsHoldsLittleAndKeepsNobodyOut(t *testing.T) {
	t.Parallel()
	s := startSiege(t)
	ada := s.addOperator("ada@example.com", "ADMIN")
	var guesses []string
	for _, length := range []int{20, mebibyte - 100} {
		password := strings.Repeat("x", length)
		json, form := `{"email":"eve@example.com","code":"123456","password":"`+password+`"}`, "email=eve@example.com&code=123456&password="+password
		guesses = append(guesses, postHead("/auth/login", jsonType, len(json))+json, postHead("/console/sign-in", formType, len(form))+form)
	}
	s.occupy(guesses...)
	s.signIn(ada)
	s.logIn(ada)
	s.wantBoundedMemory("a flood of sign-ins")
}
