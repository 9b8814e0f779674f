package client_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/statusportal/portal/client"
	"github.com/statusportal/portal/domain/status"
)

func ExampleWatch() {
	portal := httptest.NewServer(newMockPortal(viewAt(1, "payments"))) // A portal with payments paused.
	defer portal.Close()
	ctx, stop := context.WithCancel(context.Background())
	defer stop()

	watcher, err := client.Watch(ctx, portal.URL, client.WithScopePaths("payments", "/checkout"))
	if err != nil {
		fmt.Println(err)
		return
	}
	shop := watcher.Middleware(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusCreated)
	}))

	for _, path := range []string{"/basket", "/checkout"} {
		answer := httptest.NewRecorder()
		shop.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, path, nil))
		fmt.Println(path, answer.Code, answer.Header().Get(status.StateHeader))
	}
	// Output:
	// /basket 201 paused
	// /checkout 503 paused
}

func ExampleWatcher_Job() {
	portal := httptest.NewServer(newMockPortal(viewAt(1, "payments"))) // A portal with payments paused.
	defer portal.Close()
	ctx, stop := context.WithCancel(context.Background())
	defer stop()

	watcher, err := client.Watch(ctx, portal.URL)
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, kind := range []string{"payments.settle", "email.send"} {
		decision, err := watcher.Job(status.Job{Type: kind})
		fmt.Println(kind, decision.Decision, err)
	}
	// Output:
	// payments.settle defer <nil>
	// email.send execute <nil>
}

func ExampleWatcher_Wait() {
	operator := newMockPortal(viewAt(1, "payments")) // A portal with payments paused.
	portal := httptest.NewServer(operator)
	defer portal.Close()
	ctx, stop := context.WithCancel(context.Background())
	defer stop()

	watcher, err := client.Watch(ctx, portal.URL)
	if err != nil {
		fmt.Println(err)
		return
	}
	go operator.publish(viewAt(2)) // Someone lifts the pause.

	if err := watcher.Wait(ctx, status.Job{Type: "payments.settle"}); err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println("settling while", watcher.Status().State)
	// Output: settling while operational
}
