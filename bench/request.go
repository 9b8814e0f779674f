//go:build linux

package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
)

type headers map[string]string

// A request is a GET, or a POST if it has a body.
type request struct {
	path    string
	headers headers
	body    []byte
	// status is the only one that is no error; 200 if it is zero.
	status int
}

// An answer's body is as it was sent, so gzipped if the request allowed that.
type answer struct {
	Status int
	Header http.Header
	Body   []byte
}

func gzipped() headers { return headers{"Accept-Encoding": "gzip"} }

// newClient keeps cookies, and neither follows a redirect nor uses a proxy.
func newClient() *http.Client {
	jar, _ := cookiejar.New(nil) // It never fails.
	return &http.Client{
		Transport: &http.Transport{DisableCompression: true}, Jar: jar, Timeout: patience,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// ask sends a request over a connection of its own.
func (s *server) ask(ctx context.Context, r request) (answer, error) {
	client := newClient()
	defer client.CloseIdleConnections()
	return s.askWith(ctx, client, r)
}

func (s *server) askWith(ctx context.Context, client *http.Client, r request) (answer, error) {
	method := http.MethodGet
	if r.body != nil {
		method = http.MethodPost
	}
	sent, err := http.NewRequestWithContext(ctx, method, s.url(r.path), bytes.NewReader(r.body))
	if err != nil {
		return answer{}, err
	}
	for name, value := range r.headers {
		sent.Header.Set(name, value)
	}
	response, err := client.Do(sent)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if want := cmp.Or(r.status, http.StatusOK); err == nil && response.StatusCode != want {
		err = fmt.Errorf("%s %s answers %d and not %d: %.300q", method, r.path, response.StatusCode, want, body)
	}
	return answer{response.StatusCode, response.Header, body}, err
}

// answers is a test of readiness for [startServer].
func answers(ctx context.Context, r request) func(*server) error {
	return func(s *server) error {
		_, err := s.ask(ctx, r)
		return err
	}
}
