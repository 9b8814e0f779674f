package client

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/statusportal/portal/domain/status"
)

// maxStatusBytes leaves room for the most windows with the longest reasons.
const maxStatusBytes = 32 << 20

// parseBaseURL never repeats its input in an error, as that may hold a secret.
func parseBaseURL(baseURL string) (*url.URL, error) {
	base, err := url.Parse(strings.TrimSpace(baseURL))
	switch {
	case err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "":
		return nil, errors.New("the portal's URL must be an http or https one, such as https://status.acme.example")
	case base.User != nil || strings.ContainsAny(baseURL, "?#"):
		return nil, errors.New("the portal's URL must not have a user name, password, query or fragment")
	}
	return base, nil
}

// readAnswer fails with [ErrBadAnswer] if the body is too long to be a status.
func readAnswer(body io.Reader) ([]byte, error) {
	answer, err := io.ReadAll(io.LimitReader(body, maxStatusBytes+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("read the answer: %w", err)
	case len(answer) > maxStatusBytes:
		return nil, fmt.Errorf("%w: it is over %d MiB", ErrBadAnswer, maxStatusBytes>>20)
	}
	return answer, nil
}

// isStatusView tells a status from other JSON, such as a proxy's error, which would read as "nothing is locked".
func isStatusView(view *status.PublicView) bool {
	return view != nil && view.State != "" && !view.GeneratedAt.IsZero() && view.PausedScopes != nil && view.Capabilities != nil
}
