// Package hook posts notices to webhooks, Slack and Discord.
package hook

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"github.com/statusportal/portal/internal/notify/retry"
)

const (
	timeout = 15 * time.Second
	// maxAnswer is how much of an answer is read.
	maxAnswer = 4 << 10
)

// errorWord matches Slack's answers. Any other may echo the URL, and is not kept.
var errorWord = regexp.MustCompile(`^[a-z]{1,15}(_[a-z]{1,15}){1,5}$`)

// A Client posts JSON, and follows no redirect. It is safe for concurrent use.
type Client struct {
	http http.Client
}

// NewClient returns a Client that keeps its connections for a short while.
func NewClient() *Client {
	return &Client{http.Client{
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: 30 * time.Second},
		Timeout:       timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Post returns nil if the receiver answers with a 2xx.
func (c *Client) Post(ctx context.Context, url string, header http.Header, body []byte) *retry.Failure {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return retry.Final("The URL is not valid.")
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "StatusPortal")
	maps.Copy(request.Header, header)

	response, err := c.http.Do(request)
	if err != nil {
		return retry.Network(err)
	}
	defer response.Body.Close()
	// The status decides, also if the rest of the answer never comes.
	answer, _ := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	return judge(response, answer)
}

func judge(response *http.Response, answer []byte) *retry.Failure {
	code := response.StatusCode
	said := fmt.Sprintf("The receiver answered %d", code)
	if text := http.StatusText(code); text != "" {
		said += " " + text
	}
	if errorWord.Match(answer) {
		said += " (" + string(answer) + ")"
	}
	switch {
	case code/100 == 2:
		return nil
	case code/100 == 3:
		return retry.Final("%s. Redirects are not followed, so put the final URL in portal.yaml.", said)
	case code == http.StatusGone:
		return retry.Final("%s. It wants no more notices, so remove it from portal.yaml.", said)
	case code/100 == 5, code == http.StatusTooManyRequests, code == http.StatusRequestTimeout:
		return &retry.Failure{Reason: said + ".", After: retryAfter(response.Header.Get("Retry-After"))}
	default:
		return retry.Final("%s.", said)
	}
}

// retryAfter reads a date or seconds, which Discord gives with a fraction.
func retryAfter(value string) time.Duration {
	const aYear = 365 * 24 * 3600
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, aYear) * float64(time.Second))
	}
	if at, err := http.ParseTime(value); err == nil {
		return time.Until(at)
	}
	return 0
}
