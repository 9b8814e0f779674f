package statuspage

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// The limits on each answer of a live page.
const (
	maxAnswerSize = 32 << 20
	answerTimeout = 30 * time.Second
)

// fetchPage asks the endpoints that together have all that the others do.
func (s *Source) fetchPage(ctx context.Context, location string) error {
	address, err := url.Parse(location)
	if err != nil || (address.Scheme != "http" && address.Scheme != "https") || address.Host == "" {
		return errors.New("a page's URL must be an http or https one, such as https://status.acme.example")
	}
	base, _, _ := strings.Cut(address.Path+"/", prefix)
	for _, endpoint := range []struct {
		name     string
		isAnswer func(*document) bool
	}{
		{"summary.json", func(d *document) bool { return d.Status != nil }},
		{"components.json", func(d *document) bool { return d.Components != nil }},
		{"incidents.json", func(d *document) bool { return d.Incidents != nil }},
		{"scheduled-maintenances.json", func(d *document) bool { return d.Maintenances != nil }},
	} {
		address.Path = strings.TrimRight(base, "/") + prefix + endpoint.name
		// A private page's key is in the query, which is sent and never shown.
		name := address.Scheme + "://" + address.Host + address.EscapedPath()
		doc, err := fetch(ctx, address)
		if err == nil && !endpoint.isAnswer(doc) {
			err = errors.New("gave the answer of another endpoint")
		}
		if err == nil {
			err = s.add(name, doc)
		}
		if err != nil {
			return fmt.Errorf("%s %w", name, err)
		}
	}
	return nil
}

func fetch(ctx context.Context, address *url.URL) (*document, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, answerTimeout, fmt.Errorf("it took more than %s", answerTimeout))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		// The outer error repeats the URL with its query.
		return nil, fmt.Errorf("cannot be reached: %w", errors.Unwrap(err))
	}
	defer response.Body.Close()

	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return decode(asUTF8(response.Body), maxAnswerSize)
}
