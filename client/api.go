package client

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	apiDefaultRetries = 3
	apiDefaultDelay   = 250 * time.Millisecond
)

// A Client reads and changes the status of one portal. It is safe for concurrent use.
type Client struct {
	base *url.URL
	// token is a pointer, so that printing a Client does not show it.
	token   *string
	http    http.Client
	retries int
	delay   time.Duration
}

// A ClientOption changes how a [Client] sends its requests.
type ClientOption func(*Client) //nolint:revive // Option belongs to Watch.

// WithAPIHTTPClient makes a [Client] send with a copy of httpClient, which follows
// no redirect. It is to [New] what [WithHTTPClient] is to [Watch].
func WithAPIHTTPClient(httpClient *http.Client) ClientOption {
	return func(c *Client) {
		if httpClient != nil {
			c.http = *httpClient
		}
	}
}

// WithRetries sets how often a [Client] repeats a call that failed for a passing
// cause, and the first wait, which doubles. The defaults are 3 and 250 ms.
func WithRetries(times int, firstWait time.Duration) ClientOption {
	return func(c *Client) { c.retries, c.delay = times, firstWait }
}

// New returns a client of the portal at baseURL, which may have a sub-path.
// The token is an API token or a JWT, and may be empty for [Client.Status].
func New(baseURL, token string, options ...ClientOption) (*Client, error) {
	base, err := parseBaseURL(baseURL)
	if err != nil {
		return nil, err
	}
	token = strings.TrimSpace(token)
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New("the token must be one word of printable ASCII")
	}

	c := &Client{base: base.JoinPath("api/v1"), token: &token, retries: apiDefaultRetries, delay: apiDefaultDelay}
	for _, option := range options {
		option(c)
	}
	if c.retries < 0 || c.delay < 0 {
		return nil, errors.New("the retries and their wait must not be negative")
	}
	// A redirect could take the token elsewhere, or turn a write into a GET that succeeds.
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return c, nil
}
