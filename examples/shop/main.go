// Shop is an example application that does what its status page says. While
// payments are paused, its page shows a banner and disables the button, its API
// refuses orders, and its worker holds those that are not yet settled.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/statusportal/portal/client"
)

func main() {
	address := flag.String("listen", "127.0.0.1:8081", "loopback address to serve on")
	portalURL := flag.String("portal", "http://127.0.0.1:8080", "the portal's URL")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, *address, *portalURL)
	stop()
	if err != nil {
		log.Fatal("shop: ", err)
	}
}

func run(ctx context.Context, address, portalURL string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	listener, err := listenOnLoopback(address)
	if err != nil {
		return err
	}
	defer listener.Close()

	// The watcher keeps the status in memory, so no request or job waits for the portal.
	watcher, err := client.Watch(ctx, portalURL)
	if err != nil {
		return err
	}

	db, discard, err := openDatabase(ctx)
	if err != nil {
		return err
	}
	defer discard()
	jobs, err := startWorker(ctx, db, watcher)
	if err != nil {
		return err
	}
	defer func() {
		cancel()
		<-jobs.Stopped()
	}()

	orders := &orders{db: db, jobs: jobs}
	routes := http.NewServeMux()
	routes.Handle("GET /", page(portalURL))
	routes.HandleFunc("GET /api/orders", orders.list)
	// The first segment after /api names the scope that a write belongs to.
	routes.HandleFunc("POST /api/payments", orders.place)

	server := &http.Server{Handler: watcher.Middleware(routes), ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	fmt.Printf("The shop is open at http://%s/\n", listener.Addr())
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func listenOnLoopback(address string) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil || !resolved.IP.IsLoopback() {
		return nil, errors.New("the shop has no sign-in, so it listens on loopback only: use an address such as 127.0.0.1:8081")
	}
	return net.ListenTCP("tcp", resolved)
}
