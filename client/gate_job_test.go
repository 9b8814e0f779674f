package client_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/statusportal/portal/client"
	"github.com/statusportal/portal/domain/status"
)

func TestWait(t *testing.T) {
	settle := status.Job{Type: "payments.settle"}
	for name, row := range map[string]struct {
		job status.Job
		// paused is the scope that is paused in each second; the last lasts.
		paused []string
		waits  time.Duration
		err    error
	}{
		"nothing blocks":              {settle, []string{""}, 0, nil},
		"another scope is paused":     {settle, []string{"trading"}, 0, nil},
		"essential recovery":          {status.Job{Type: "payments.fix", EssentialRecovery: true}, []string{"all"}, 0, nil},
		"wakes on the lift":           {settle, []string{"payments", "all", "payments", ""}, 3 * time.Second, nil},
		"an explicit scope":           {status.Job{Type: "settle", Scope: "Payments"}, []string{"payments", ""}, time.Second, nil},
		"backs off once":              {settle, []string{"defi", "oracle"}, 2 * time.Second, nil},
		"recovery ends the back-off":  {settle, []string{"defi", ""}, time.Second, nil},
		"a pause during the back-off": {settle, []string{"defi", "payments", "payments", "defi"}, 5 * time.Second, nil},
		"the context ends":            {settle, []string{"payments"}, time.Minute, context.DeadlineExceeded},
		"an unknown scope":            {status.Job{Type: "settle", Scope: "paymnets"}, []string{""}, 0, client.ErrUnknownScope},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				viewIn := func(second int) *status.PublicView {
					if row.paused[second] == "" {
						return viewAt(int64(second + 1))
					}
					return viewAt(int64(second+1), row.paused[second])
				}
				portal := newMockPortal(viewIn(0))
				watcher := watchInMemory(t, portal)
				for second := 1; second < len(row.paused); second++ {
					time.AfterFunc(time.Duration(second)*time.Second, func() { portal.publish(viewIn(second)) })
				}

				ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
				defer cancel()
				start := time.Now()
				wantErrorIs(t, watcher.Wait(ctx, row.job), row.err)
				wantValue(t, "the wait on the fake clock", time.Since(start), row.waits)
			})
		})
	}
}

func TestAStoppedWatcherHoldsItsLocksAndFailsTheWait(t *testing.T) {
	t.Parallel()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	watcher, err := client.Watch(ctx, overLoopback(t, newMockPortal(viewAt(1, "payments"))), withoutLog())
	if err != nil {
		t.Fatal(err)
	}
	stop()

	wantErrorIs(t, watcher.Wait(t.Context(), status.Job{Type: "payments.settle"}), client.ErrStopped)
	wantErrorIs(t, watcher.Wait(t.Context(), status.Job{Type: "email.send"}), nil)
	wantErrorIs(t, watcher.Contact().Err, client.ErrStopped)
}
