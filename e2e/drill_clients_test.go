package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

const drillPace = 30 * time.Millisecond

// A drillWriter pauses and resumes one scope, and opens and resolves incidents on it.
type drillWriter struct {
	drill  *drill
	scope  string
	random *rand.Rand

	isPaused bool
	// incident is the id of the one that is open.
	incident string
	// locks and posts are the texts of the writes that were acknowledged, in order.
	locks, posts []string
	retries      int
}

// A drillWrite has a text that no other has, which is also its idempotency key.
type drillWrite struct {
	route, text string
	body        fields
}

// run finishes the write that it is at when stop is closed, so that every outcome is known.
func (w *drillWriter) run(ctx context.Context, stop <-chan struct{}) {
	var sent []drillWrite
	for {
		select {
		case <-stop:
			return
		case <-time.After(drillPace):
		}
		write := w.next(fmt.Sprintf("Step %d of %s.", len(sent), w.scope))
		got, ok := w.insist(ctx, write)
		if !ok {
			return
		}
		w.drill.acknowledged.Add(1)
		if write.route == "/incidents" {
			var opened struct{ ID string }
			_ = json.Unmarshal([]byte(got.body), &opened) // Without the id, the next update fails.
			w.incident = opened.ID
		}
		// A copy of an old request, such as a proxy might deliver late, must change nothing.
		if sent = append(sent, write); w.random.IntN(5) == 0 {
			w.insist(ctx, sent[w.random.IntN(len(sent))])
		}
	}
}

func (w *drillWriter) next(text string) drillWrite {
	if w.random.IntN(3) > 0 {
		route := "/pause-control/resume"
		if w.isPaused = !w.isPaused; w.isPaused {
			route = "/pause-control/activate"
		}
		w.locks = append(w.locks, text)
		return drillWrite{route, text, fields{"scope": w.scope, "reason": text}}
	}
	w.posts = append(w.posts, text)
	if id := w.incident; id != "" {
		w.incident = ""
		return drillWrite{"/incidents/" + id + "/updates", text, fields{"status": "resolved", "message": text}}
	}
	return drillWrite{"/incidents", text, fields{"title": "Trouble", "message": text, "components": []string{w.scope}}}
}

// insist tries replicas at random until one acknowledges the write. The only refusal allowed is 503.
func (w *drillWriter) insist(ctx context.Context, write drillWrite) (got answer, ok bool) {
	ctx, cancel := context.WithTimeout(ctx, testenv.Patience)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(drillPace) {
		var err error
		got, err = write.post(ctx, w.drill.replicas[w.random.IntN(len(w.drill.replicas))])
		if err == nil && got.code < http.StatusMultipleChoices {
			return got, true
		}
		if err == nil && got.code != http.StatusServiceUnavailable {
			break
		}
		w.retries++
	}
	w.drill.t.Errorf("%q was not taken: %d %s", write.text, got.code, got.body)
	return got, false
}

func (write drillWrite) post(ctx context.Context, p *portal) (answer, error) {
	body, err := json.Marshal(write.body)
	if err != nil {
		return answer{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.url(write.route), bytes.NewReader(body))
	if err != nil {
		return answer{}, err
	}
	request.Header.Set("Authorization", "Bearer "+p.token)
	request.Header.Set("Idempotency-Key", write.text)
	return exchange(http.DefaultClient, request)
}

// checkStored checks that the database has each acknowledged write once, and in order.
func (w *drillWriter) checkStored() {
	t, database := w.drill.t, w.drill.database
	t.Helper()
	t.Logf("%s: %d writes, %d retries", w.scope, len(w.locks)+len(w.posts), w.retries)
	own := "LIKE '% of " + w.scope + ".'"
	wantEqual(t, "the history of "+w.scope,
		query[string](t, database, `SELECT reason || note FROM state_history WHERE "trigger" LIKE 'pause%' AND reason || note `+own+` ORDER BY id`), w.locks)
	wantEqual(t, "the audit entries of "+w.scope,
		query[int](t, database, `SELECT count(*) FROM audit_entries WHERE target = '`+w.scope+`'`), []int{len(w.locks)})
	wantEqual(t, "the updates on "+w.scope,
		query[string](t, database, `SELECT message FROM incident_updates WHERE message `+own+` ORDER BY created_at`), w.posts)
}

// A drillListener keeps a socket to any replica, as one behind a balancer would.
type drillListener struct {
	drill  *drill
	random *rand.Rand
	last   atomic.Pointer[status.PublicView]
}

func (l *drillListener) run(ctx context.Context) {
	for ; ctx.Err() == nil; time.Sleep(drillPace) {
		l.listen(ctx, l.drill.replicas[l.random.IntN(len(l.drill.replicas))])
	}
}

func (l *drillListener) listen(ctx context.Context, p *portal) {
	conn, response, err := new(websocket.Dialer).DialContext(ctx, "ws://"+p.address+"/ws/status", nil)
	if err != nil {
		return
	}
	defer response.Body.Close()
	defer func() { _ = conn.Close() }()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	for revision := int64(0); ; {
		var update status.Update
		if conn.ReadJSON(&update) != nil {
			return
		}
		view := update.Payload.PublicStatus
		if view.Revision < revision {
			l.drill.t.Errorf("%s pushed revision %d after %d", p.address, view.Revision, revision)
		}
		revision = view.Revision
		l.last.Store(view)
	}
}
