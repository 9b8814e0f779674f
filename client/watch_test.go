package client_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/statusportal/portal/client"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

func waitForRevision(t *testing.T, watcher *client.Watcher, revision int64) {
	t.Helper()
	testenv.WaitUntil(t, "the watcher has the revision", func() bool { return watcher.Status().Revision == revision })
}

func TestWatchUsesSubPathTokenAndTLS(t *testing.T) {
	t.Parallel()
	for name, noSockets := range map[string]bool{"by socket": false, "by poll": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			portal := newMockPortal(viewAt(1))
			portal.noSockets.Store(noSockets)
			server := httptest.NewUnstartedServer(http.StripPrefix("/ops/portal", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				wantValue(t, "the credential", r.Header.Get("Authorization"), "Bearer secret")
				portal.ServeHTTP(w, r)
			})))
			server.EnableHTTP2 = true
			server.StartTLS()
			t.Cleanup(server.Close)

			watcher := startWatcher(t, server.URL+"/ops/portal/", client.WithToken("secret"), client.WithHTTPClient(server.Client()))
			testenv.WaitUntil(t, "the link is as expected", func() bool { return watcher.Contact().Pushed != noSockets })

			// This view comes with a 503 when it is polled.
			portal.publish(viewAt(2, status.AllScope))
			waitForRevision(t, watcher, 2)
			wantValue(t, "the banner", watcher.Banner().State, status.Paused)
			wantErrorIs(t, watcher.Contact().Err, nil)
		})
	}
}

func TestWatchPollsWhileTheUpgradeHangs(t *testing.T) {
	t.Parallel()
	portal := newMockPortal(viewAt(7))
	watcher := startWatcher(t, overLoopback(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/ws/status" {
			<-t.Context().Done()
			return
		}
		portal.ServeHTTP(w, r)
	})))
	wantValue(t, "the revision", watcher.Status().Revision, 7)
	wantValue(t, "pushed", watcher.Contact().Pushed, false)
}

func TestWatchReplacesADeadSocket(t *testing.T) {
	t.Parallel()
	portal := newMockPortal(viewAt(1))
	watcher := startWatcher(t, overLoopback(t, portal), client.WithHeartbeat(100*time.Millisecond))
	testenv.WaitUntil(t, "there is a socket", func() bool { return watcher.Contact().Pushed })

	portal.silence()
	portal.publish(viewAt(2, "payments"))
	waitForRevision(t, watcher, 2)
	testenv.WaitUntil(t, "there is a new socket", func() bool { return portal.sockets.Load() > 1 && watcher.Contact().Pushed })
}

func TestWatchFailsWithoutAFirstStatus(t *testing.T) {
	t.Parallel()
	answering := func(body string) string {
		return overLoopback(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(body)) }))
	}
	for name, url := range map[string]string{
		"no portal":  "http://" + testenv.ReserveAddress(t),
		"a web page": answering("<html>"),
		"other JSON": answering(`{"state": "operational"}`),
		"null":       answering("null"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, err := client.Watch(t.Context(), url, withoutLog(), client.WithStartTimeout(400*time.Millisecond))
			wantErrorIs(t, err, client.ErrNoStatus)
			if err != nil && !strings.Contains(err.Error(), url+": no status from the portal within 400ms") {
				t.Errorf("the error names no URL or time: %v", err)
			}
		})
	}
}

func TestWatchEndsWithItsContextDespiteAFallback(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := client.Watch(ctx, "http://"+testenv.ReserveAddress(t), withoutLog(), client.WithFallback(client.AllowWrites))
	wantErrorIs(t, err, client.ErrNoStatus)
	wantErrorIs(t, err, context.Canceled)
}

func TestWatchRefusesBadSettings(t *testing.T) {
	t.Parallel()
	url := overLoopback(t, newMockPortal(viewAt(1)))
	for _, row := range []struct {
		url    string
		option client.Option
		want   string
	}{
		{strings.TrimPrefix(url, "http://"), withoutLog(), "http or https"},
		{strings.Replace(url, "//", "//ada:hunter2@", 1), withoutLog(), "user name"},
		{url + "?token=hunter2", withoutLog(), "query"},
		{url, client.WithHeartbeat(0), "heartbeat"},
		{url, client.WithStartTimeout(-1), "start timeout"},
		{url, client.WithFallback(7), "fallback"},
		{url, client.WithExemptPaths(""), "must start with /"},
		{url, client.WithScopePaths("payments", "checkout"), "must start with /"},
		{url, client.WithScopePaths("payments", "/accounts/{id}/orders"), "names a parameter"},
		{url, client.WithScopePaths("payments", "/users/:id/pay"), "names a parameter"},
		{url, client.WithScopePaths("payments", "/users/[id]/pay"), "names a parameter"},
		{url, client.WithScopePaths("payments", "/billing*"), "one whole segment"},
		{url, client.WithExemptPaths("/cart/**"), `"/cart/**" may use * only`},
		{url, client.WithScopePaths("All", "/checkout"), "covers every path"},
		{url, client.WithScopePaths("", "/checkout"), "unknown scope"},
		{url, client.WithScopePaths("paymnets", "/checkout"), `unknown scope "paymnets"`},
	} {
		_, err := client.Watch(t.Context(), row.url, withoutLog(), row.option)
		if err == nil || !strings.Contains(err.Error(), row.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got error %v, want one with %q and no password", err, row.want)
		}
	}
}

func TestFallbackLastsUntilTheFirstStatus(t *testing.T) {
	for _, row := range []struct {
		fallback client.Fallback
		code     int
		action   status.JobAction
	}{
		{client.RefuseWrites, http.StatusServiceUnavailable, status.Defer},
		{client.AllowWrites, http.StatusNoContent, status.Execute},
	} {
		synctest.Test(t, func(t *testing.T) {
			var log logRecord
			portal := newMockPortal(viewAt(1, "trading"))
			portal.down.Store(true)
			watcher := watchInMemory(t, portal, log.option(), client.WithFallback(row.fallback), client.WithScopePaths("paymnets", "/pay"))

			wantValue(t, "the fallback applies", watcher.Contact().Fallback, true)
			wantValue(t, "a write", postThrough(watcher.Middleware, "/trading"), row.code)
			wantValue(t, "a write in a scope", postThrough(watcher.InScope("payments"), "/x"), row.code)
			decision, err := watcher.Job(status.Job{Type: "settle", Scope: "payments"})
			wantErrorIs(t, err, nil)
			wantValue(t, "a job", decision.Decision, row.action)

			portal.down.Store(false)
			time.Sleep(time.Minute)
			wantErrorIs(t, watcher.CheckScopes(), client.ErrUnknownScope)
			wantValue(t, "reports of the misspelt scope", log.count("paymnets"), 1)

			portal.down.Store(true)
			portal.silence()
			time.Sleep(time.Minute)
			wantValue(t, "the fallback applies", watcher.Contact().Fallback, false)
			wantValue(t, "a paused write", postThrough(watcher.Middleware, "/trading"), http.StatusServiceUnavailable)
			wantValue(t, "another write", postThrough(watcher.Middleware, "/payments"), http.StatusNoContent)
		})
	}
}

func TestAQuietSocketStaysOpenAndFresh(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		portal := newMockPortal(viewAt(1))
		watcher := watchInMemory(t, portal)
		portal.push(map[string]any{"event": "something:new", "payload": 3})
		time.Sleep(10*time.Minute + time.Second)

		wantValue(t, "the contact", watcher.Contact(), client.Contact{Age: time.Second, Pushed: true})
		wantValue(t, "sockets", portal.sockets.Load(), 1)
		wantValue(t, "polls", portal.polls.Load(), 0)
	})
}

func TestOutOfContactALockOutlastsItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log logRecord
		paused := viewAt(1, "payments")
		paused.PausedScopes[0].ExpiresAt = new(time.Now().Add(time.Minute))
		portal := newMockPortal(paused)
		watcher := watchInMemory(t, portal, log.option())

		portal.down.Store(true)
		portal.silence()
		time.Sleep(11 * time.Second)
		if contact := watcher.Contact(); contact.Err == nil || contact.Pushed {
			t.Errorf("after two silent heartbeats, the contact is %+v", contact)
		}
		time.Sleep(10*time.Minute - 11*time.Second)
		wantValue(t, "the age", watcher.Contact().Age, 10*time.Minute)
		wantValue(t, "a write", postThrough(watcher.Middleware, "/payments"), http.StatusServiceUnavailable)
		wantValue(t, "warnings", log.count("out of contact"), 1)

		portal.publish(viewAt(2))
		portal.down.Store(false)
		time.Sleep(6 * time.Second)
		wantValue(t, "a write", postThrough(watcher.Middleware, "/payments"), http.StatusNoContent)
		wantValue(t, "pushed", watcher.Contact().Pushed, true)
		wantValue(t, "notes of the return", log.count("in contact with the portal again"), 1)
	})
}

func TestRevisions(t *testing.T) {
	for name, row := range map[string]struct {
		served *status.PublicView
		after  time.Duration
		taken  bool
	}{
		"a newer one is taken":                   {viewAt(6), 0, true},
		"an equal one with other content counts": {staleCopy(viewAt(5, "payments")), 0, true},
		"an older one is ignored":                {viewAt(4), 59 * time.Second, false},
		"a reset portal is followed in the end":  {viewAt(1), 70 * time.Second, true},
		"a stale replica is never followed":      {staleCopy(viewAt(4)), 10 * time.Minute, false},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				portal := newMockPortal(viewAt(5, "payments"))
				watcher := watchInMemory(t, portal)
				portal.publish(row.served)
				time.Sleep(row.after)
				synctest.Wait()

				held := watcher.Status()
				wantValue(t, "taken", held.Revision == row.served.Revision && held.Stale == row.served.Stale, row.taken)
				if !row.taken {
					wantErrorIs(t, watcher.Contact().Err, client.ErrOlderRevision)
					wantValue(t, "the age", watcher.Contact().Age, row.after)
				}
			})
		})
	}
}

func TestLagsDoNotAddUpToAReset(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		portal := newMockPortal(viewAt(5))
		watcher := watchInMemory(t, portal)
		for range 3 {
			portal.publish(viewAt(4))
			time.Sleep(40 * time.Second)
			wantValue(t, "the revision", watcher.Status().Revision, 5)
			portal.publish(viewAt(5))
			time.Sleep(10 * time.Second)
		}
	})
}

func TestAnOlderRevisionAfterAnOutageIsLoggedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log logRecord
		portal := newMockPortal(viewAt(5))
		watchInMemory(t, portal, log.option())
		portal.down.Store(true)
		portal.silence()
		time.Sleep(time.Minute)

		portal.publish(viewAt(1))
		portal.down.Store(false)
		time.Sleep(30 * time.Second)
		wantValue(t, "warnings", log.count("out of contact"), 2)
		wantValue(t, "those of the revision", log.count(client.ErrOlderRevision.Error()), 1)
	})
}
