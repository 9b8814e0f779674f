package probe

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const (
	maxRedirects   = 10
	maxHeaderBytes = 256 << 10
	// bufferSize holds most requests and headers, and a body is read past it.
	bufferSize = 1 << 10
	userAgent  = "StatusPortal-Probe"
)

func (c *check) request(ctx context.Context) error {
	wanted := c.spec.Request
	request, err := http.NewRequestWithContext(ctx, wanted.Method, c.target.String(), strings.NewReader(wanted.Body))
	if err != nil {
		return err
	}
	request.Header.Set("User-Agent", userAgent)
	for name, value := range wanted.Headers {
		request.Header.Set(name, value)
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}

	// A Transport without a Proxy ignores the environment's.
	client := http.Client{CheckRedirect: c.checkRedirect, Transport: &http.Transport{
		// The context that a Transport dials with outlives the request.
		DialContext: func(_ context.Context, network, address string) (net.Conn, error) {
			return c.dial(ctx, network, address)
		},
		TLSClientConfig:        c.tlsConfig(""),
		DisableKeepAlives:      true,
		MaxResponseHeaderBytes: maxHeaderBytes,
		ReadBufferSize:         bufferSize,
		WriteBufferSize:        bufferSize,
	}}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()

	if !c.acceptsStatus(response.StatusCode) {
		return statusFailure(response.StatusCode)
	}
	if c.spec.Expect.Contains == "" {
		return nil
	}
	return search(io.LimitReader(response.Body, maxAnswer), []byte(c.spec.Expect.Contains))
}

func (c *check) checkRedirect(next *http.Request, earlier []*http.Request) error {
	switch {
	case c.spec.Request.StopAtRedirect:
		return http.ErrUseLastResponse
	case len(earlier) > maxRedirects:
		return &failure{fmt.Sprintf("more than %d redirects", maxRedirects), hintRedirects}
	}
	// The Referer would hand the target's query on.
	next.Header.Del("Referer")
	if isSameServer(c.target, next.URL) {
		return nil
	}
	if next.ContentLength > 0 {
		return &failure{"a redirect asks for the body to be sent to another host", hintRedirects}
	}
	clear(next.Header)
	next.Header.Set("User-Agent", userAgent)
	return nil
}

// isSameServer allows for the usual step up from http to https, and for no step down.
func isSameServer(from, to *url.URL) bool {
	return strings.EqualFold(from.Host, to.Host) && (from.Scheme == to.Scheme || to.Scheme == "https")
}

func (c *check) acceptsStatus(code int) bool {
	if len(c.spec.Expect.Statuses) > 0 {
		return slices.Contains(c.spec.Expect.Statuses, code)
	}
	return code/100 == 2 || code/100 == 3 && c.spec.Request.StopAtRedirect
}

func statusFailure(code int) *failure {
	hint := hintStatus
	switch {
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		hint = hintAuthentication
	case code == http.StatusTooManyRequests:
		hint = hintRateLimited
	case code >= http.StatusInternalServerError:
		hint = hintServerError
	}
	return &failure{strings.TrimSpace(fmt.Sprintf("unexpected status %d %s", code, http.StatusText(code))), hint}
}

// search reads until it finds text, and holds only a window of the body at a time.
func search(body io.Reader, text []byte) error {
	const chunk = 8 << 10
	window := make([]byte, len(text)+chunk)
	kept := 0
	for {
		n, err := body.Read(window[kept:])
		seen := window[:kept+n]
		switch {
		case bytes.Contains(seen, text):
			return nil
		case errors.Is(err, io.EOF):
			return missingText("the body")
		case err != nil:
			return err
		}
		kept = copy(window, seen[max(0, len(seen)-len(text)):])
	}
}
