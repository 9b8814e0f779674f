package httpconn

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func bodyOf(length int) []byte {
	body := make([]byte, length)
	_, _ = rand.NewChaCha8([32]byte{byte(length)}).Read(body)
	return body
}

// dial connects to a server of its own.
func dial(t *testing.T, handle http.HandlerFunc) net.Conn {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	server, stopped := &http.Server{Handler: handle, ReadHeaderTimeout: time.Minute}, make(chan error)
	go func() { stopped <- Serve(server, listener) }()
	t.Cleanup(func() {
		must(t, server.Close())
		if err := <-stopped; !errors.Is(err, http.ErrServerClosed) {
			t.Error(err)
		}
	})
	client, err := new(net.Dialer).DialContext(t.Context(), "tcp", listener.Addr().String())
	must(t, err)
	t.Cleanup(func() { _ = client.Close() })
	must(t, client.SetDeadline(time.Now().Add(time.Minute)))
	return client
}

func ask(t *testing.T, client net.Conn, answers *bufio.Reader, length int) {
	t.Helper()
	_, err := fmt.Fprintf(client, "GET /?%d HTTP/1.1\r\nHost: portal\r\n\r\n", length)
	must(t, err)
	answer, err := http.ReadResponse(answers, nil)
	must(t, err)
	defer answer.Body.Close()
	if got, err := io.ReadAll(answer.Body); err != nil || !bytes.Equal(got, bodyOf(length)) {
		t.Fatalf("asked for %d bytes, and got %d others: %v", length, len(got), err)
	}
}

func answer(w http.ResponseWriter, request *http.Request) {
	length, _ := strconv.Atoi(request.URL.RawQuery)
	w.Header().Set("Content-Length", request.URL.RawQuery)
	Expect(request, length)
	_, _ = w.Write(bodyOf(length))
}

func TestAnswersOfEveryLengthArriveWholeOnOneConnection(t *testing.T) {
	client := dial(t, answer)
	answers := bufio.NewReader(client)
	for _, around := range []int{150, 2 << 10, 4 << 10, 8 << 10} {
		for length := around - 150; length < around+10; length++ {
			ask(t, client, answers, length)
		}
	}
	// More than the kernel takes at once.
	ask(t, client, answers, 16<<20)
	ask(t, client, answers, 1)
}

func TestTheFirstPartOfALongAnswerWaitsForTheSecond(t *testing.T) {
	isHeld := make(chan bool, 1)
	client := dial(t, func(w http.ResponseWriter, request *http.Request) {
		answer(w, request)
		isHeld <- request.Context().Value(connKey{}).(*conn).held != nil
	})
	answers := bufio.NewReader(client)
	// The end of 6,000 bytes stays in net/http's buffer until the handler has returned.
	for length, want := range map[int]bool{6000: true, 500: false} {
		if ask(t, client, answers, length); <-isHeld != want {
			t.Errorf("%d bytes: held is not %t", length, want)
		}
	}
}
