package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

// fields are the body of a JSON request.
type fields map[string]any

// An answer is an HTTP response that has been read.
type answer struct {
	code   int
	header http.Header
	body   string
	// operation is the id that the OpenAPI document has for the request, if any.
	operation string
}

// send makes one request, with no token or body if they are empty. It reports
// errors instead of ending the test, so any goroutine may call it.
func send(ctx context.Context, method, url, token string, body fields) (answer, error) {
	ctx, cancel := context.WithTimeout(ctx, testenv.Patience)
	defer cancel()
	var content bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&content).Encode(body); err != nil {
			return answer{}, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, url, &content)
	if err != nil {
		return answer{}, err
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return exchange(http.DefaultClient, request)
}

// exchange also fails if the portal's answer, or a request that it accepted, departs from the [contract].
func exchange(client *http.Client, request *http.Request) (answer, error) {
	// A connection that was kept would be dead after a restart.
	request.Close = true
	response, err := client.Do(request)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	got := answer{code: response.StatusCode, header: response.Header, body: string(text)}
	if err == nil {
		got.operation, err = checkExchange(response, text)
	}
	return got, err
}

// decode also holds a push to the [contract].
func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if _, isPush := any(value).(status.Update); isPush {
		checkPush(t, text)
	}
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("decode %T: %v\n%s", value, err, text)
	}
	return value
}

// get asks as a visitor, whatever the answer.
func (p *portal) get(route string) answer {
	p.t.Helper()
	return p.ask("", http.MethodGet, route, nil)
}

// asAdmin asks with an ADMIN token, whatever the answer.
func (p *portal) asAdmin(method, route string, body fields) answer {
	p.t.Helper()
	return p.ask(p.adminToken(), method, route, body)
}

// ask asks with a token or JWT, whatever the answer.
func (p *portal) ask(token, method, route string, body fields) answer {
	p.t.Helper()
	got, err := send(p.t.Context(), method, p.url(route), token, body)
	must(p.t, err)
	return got
}

// change makes a write that must succeed.
func (p *portal) change(route string, body fields) status.OperatorView {
	p.t.Helper()
	return p.operatorViewIn(p.asAdmin(http.MethodPost, route, body))
}

func (p *portal) publicView() status.PublicView {
	p.t.Helper()
	return decode[status.PublicView](p.t, p.get("/status").body)
}

// waitForView waits until the public view is as described, and returns it.
func (p *portal) waitForView(what string, holds func(status.PublicView) bool) (view status.PublicView) {
	p.t.Helper()
	testenv.WaitUntil(p.t, what, func() bool {
		view = p.publicView()
		return holds(view)
	})
	return view
}

func (p *portal) waitForImpact(component string, impact status.Impact) status.PublicView {
	p.t.Helper()
	return p.waitForView("the impact on "+component+" is "+string(impact), func(view status.PublicView) bool {
		return view.Components[component].Impact == impact
	})
}

func (p *portal) waitForStale(stale bool) status.PublicView {
	p.t.Helper()
	return p.waitForView("stale is "+strconv.FormatBool(stale), func(view status.PublicView) bool {
		return view.Revision > 0 && view.Stale == stale
	})
}

func (p *portal) operatorView() status.OperatorView {
	p.t.Helper()
	return p.operatorViewIn(p.asAdmin(http.MethodGet, "/status/operator", nil))
}

func (p *portal) operatorViewIn(got answer) status.OperatorView {
	p.t.Helper()
	if got.code != http.StatusOK {
		p.t.Fatalf("the portal answers %d: %s", got.code, got.body)
	}
	return decode[status.OperatorView](p.t, got.body)
}

// waitForEntry waits until the history has a trigger, and returns its newest entry.
func (p *portal) waitForEntry(trigger status.Trigger) (found status.EntryView) {
	p.t.Helper()
	testenv.WaitUntil(p.t, "the history has "+string(trigger), func() bool {
		history := p.operatorView().StateHistory
		i := slices.IndexFunc(history, func(entry status.EntryView) bool { return entry.Trigger == trigger })
		if i >= 0 {
			found = history[i]
		}
		return i >= 0
	})
	return found
}

// triggers returns those of the history, oldest first.
func (p *portal) triggers() (triggers []status.Trigger) {
	p.t.Helper()
	for _, entry := range slices.Backward(p.operatorView().StateHistory) {
		triggers = append(triggers, entry.Trigger)
	}
	return triggers
}

// fromNow returns a whole second that is at least this far ahead.
func fromNow(ahead time.Duration) time.Time {
	return time.Now().UTC().Add(ahead + time.Second).Truncate(time.Second)
}
