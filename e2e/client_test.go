package e2e

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/riverqueue/river/rivertype"

	"github.com/statusportal/portal/client"
	"github.com/statusportal/portal/client/rivergate"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

// watchPortal returns a watcher that has a socket.
func watchPortal(tb testing.TB, baseURL string, options ...client.Option) *client.Watcher {
	tb.Helper()
	options = append(options, client.WithStartTimeout(testenv.Patience), client.WithLogger(slog.New(slog.DiscardHandler)))
	watcher, err := client.Watch(tb.Context(), baseURL, options...)
	if err != nil {
		tb.Fatal(err)
	}
	testenv.WaitUntil(tb, "the watcher has a socket", func() bool { return watcher.Contact().Pushed })
	return watcher
}

// refusesWrite reports whether a watcher keeps a write from the application.
func refusesWrite(watcher *client.Watcher, path string) bool {
	reached := false
	application := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached = true })
	watcher.Middleware(application).ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, path, nil))
	return !reached
}

func TestClientEnforcesAPauseAcrossARestart(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	watcher := watchPortal(t, p.url(""), client.WithToken(p.adminToken()), client.WithScopePaths("payments", "/checkout"))
	shop := httptest.NewServer(watcher.Middleware(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusCreated)
	})))
	defer shop.Close()
	post := func(path string) answer {
		got, err := send(t.Context(), http.MethodPost, shop.URL+path, "", nil)
		must(t, err)
		return got
	}
	wantEqual(t, "a write before the pause", post("/checkout").code, http.StatusCreated)

	p.change("/pause-control/activate", fields{"scope": "payments", "reason": "We are checking the ledger."})
	testenv.WaitUntil(t, "the pause is enforced", func() bool { return post("/checkout").code == http.StatusServiceUnavailable })
	refused := post("/checkout")
	wantEqual(t, "the state", refused.header.Get(status.StateHeader), "paused")
	wantEqual(t, "Retry-After", refused.header.Get("Retry-After"), "60")
	wantEqual(t, "the scope", decode[status.Refusal](t, refused.body).Scope, "payments")
	wantEqual(t, "a write elsewhere", post("/basket").code, http.StatusCreated)

	p.kill()
	testenv.WaitUntil(t, "the watcher is out of contact", func() bool { return watcher.Contact().Err != nil })
	wantEqual(t, "a write without the portal", post("/checkout").code, http.StatusServiceUnavailable)

	p.start()
	testenv.WaitUntil(t, "the watcher has a socket again", func() bool { return watcher.Contact().Pushed })
	wantEqual(t, "a write after the restart", post("/checkout").code, http.StatusServiceUnavailable)

	p.change("/pause-control/resume", fields{"scope": "payments"})
	testenv.WaitUntil(t, "the pause is lifted", func() bool { return post("/checkout").code == http.StatusCreated })
}

func TestPortalAnswersTheClientsPings(t *testing.T) {
	t.Parallel()
	watcher := watchPortal(t, startPortal(t, setup{}).url(""), client.WithHeartbeat(time.Second))
	var view *status.PublicView
	var seenAt time.Time
	testenv.WaitUntil(t, "the status is confirmed without being sent again", func() bool {
		now, age := time.Now(), watcher.Contact().Age
		if latest := watcher.Status(); latest != view {
			view, seenAt = latest, time.Now()
		}
		return now.Add(-age).After(seenAt)
	})
}

type settleArgs struct{}

func (settleArgs) Kind() string { return "payments.settle" }

type emailArgs struct{}

func (emailArgs) Kind() string { return "email.send" }

// countRuns adds a worker that only counts.
func countRuns[T river.JobArgs](workers *river.Workers) *atomic.Int64 {
	runs := new(atomic.Int64)
	river.AddWorker(workers, river.WorkFunc(func(context.Context, *river.Job[T]) error {
		runs.Add(1)
		return nil
	}))
	return runs
}

func TestRiverJobsOutlastAPause(t *testing.T) {
	t.Parallel()
	const settlements, emails = 1000, 20
	ctx, quiet := t.Context(), slog.New(slog.DiscardHandler)
	pool, err := pgxpool.New(ctx, testenv.PostgresDatabase(t))
	must(t, err)
	defer pool.Close()
	driver := riverpgxv5.New(pool)
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: quiet})
	must(t, err)
	_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	must(t, err)
	count := func(condition string) (jobs int) {
		must(t, pool.QueryRow(ctx, "SELECT count(*) FROM river_job WHERE "+condition).Scan(&jobs))
		return jobs
	}

	p := startPortal(t, setup{})
	p.change("/pause-control/activate", fields{"scope": "payments", "reason": "We are checking the ledger."})
	workers := river.NewWorkers()
	settled, sent := countRuns[settleArgs](workers), countRuns[emailArgs](workers)
	queue, err := river.NewClient(driver, &river.Config{
		Middleware: []rivertype.Middleware{rivergate.New(watchPortal(t, p.url("")), rivergate.WithMaxSnooze(4*time.Second))},
		Queues:     map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 200}},
		Workers:    workers,
		Logger:     quiet,
		// A job that spent an attempt on the pause would be discarded.
		MaxAttempts: 1,
	})
	must(t, err)
	must(t, queue.Start(ctx))
	defer func() { must(t, queue.Stop(ctx)) }()
	insert := func(args river.JobArgs, jobs int) {
		_, err := queue.InsertMany(ctx, slices.Repeat([]river.InsertManyParams{{Args: args}}, jobs))
		must(t, err)
	}

	insert(settleArgs{}, settlements)
	testenv.WaitUntil(t, "each settlement is snoozed", func() bool { return count("metadata ? 'snoozes'") == settlements })
	insert(emailArgs{}, emails)
	testenv.WaitUntil(t, "the emails are sent", func() bool { return sent.Load() == emails })
	wantEqual(t, "settlements during the pause", settled.Load(), 0)

	p.change("/pause-control/resume", fields{"scope": "payments"})
	testenv.WaitUntil(t, "all jobs are complete", func() bool { return count("state = 'completed'") == settlements+emails })
	wantEqual(t, "settlements", settled.Load(), settlements)
	wantEqual(t, "jobs that finished on their first attempt", count("attempt = 1 AND errors IS NULL"), settlements+emails)
}

// BenchmarkClientEnforcement pauses and resumes in turn, and reports how long
// after each acknowledgement a client's middleware obeys. Its ns/op includes the write.
func BenchmarkClientEnforcement(b *testing.B) {
	address, folder := testenv.ReserveAddress(b), b.TempDir()
	command := func(args ...string) *exec.Cmd {
		cmd := exec.Command(binary, args...)
		cmd.Dir, cmd.Env = folder, []string{"TMPDIR=" + folder, "PORTAL_LISTEN=" + address}
		return cmd
	}
	testenv.StartProcess(b, command("serve")).WaitForOutput("msg=serving")
	printed, err := command("token", "create", "--name", "benchmark", "--role", "ADMIN").Output()
	if err != nil {
		b.Fatal(err)
	}
	token, watcher := strings.TrimSpace(string(printed)), watchPortal(b, "http://"+address)

	var delays []time.Duration
	for pause := true; b.Loop(); pause = !pause {
		route := "/pause-control/resume"
		if pause {
			route = "/pause-control/activate"
		}
		got, err := send(b.Context(), http.MethodPost, "http://"+address+route, token, fields{"scope": "payments", "reason": "A drill."})
		acknowledged := time.Now()
		if err != nil || got.code != http.StatusOK {
			b.Fatalf("the portal answers %d: %s %v", got.code, got.body, err)
		}
		for refusesWrite(watcher, "/payments") != pause {
			if time.Since(acknowledged) > testenv.Patience {
				b.Fatal("the client never obeyed")
			}
			time.Sleep(20 * time.Microsecond)
		}
		delays = append(delays, time.Since(acknowledged))
	}

	slices.Sort(delays)
	for unit, percentile := range map[string]int{"p50-ms": 50, "p99-ms": 99, "max-ms": 100} {
		b.ReportMetric(delays[(len(delays)-1)*percentile/100].Seconds()*1000, unit)
	}
}
