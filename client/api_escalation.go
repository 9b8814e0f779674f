package client

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/url"

	"github.com/statusportal/portal/domain/sigreport"
)

// ReportEvents hands the portal a batch of signature events. It needs a SERVICE.
//
// The portal would count a batch as often as it came, so one that may have
// arrived is not sent again: the error then has [ErrUnconfirmed].
func (c *Client) ReportEvents(ctx context.Context, batch sigreport.Batch) error {
	if batch.Events == nil {
		batch.Events = []sigreport.Event{}
	}
	call, err := apiPost("signature-events", batch)
	if err != nil {
		return err
	}
	call.accept = func(response *http.Response, _ []byte) bool { return response.StatusCode == http.StatusAccepted }
	return c.apiDo(ctx, call)
}

// Principals lists those that are above normal, in every source. It needs a SERVICE.
func (c *Client) Principals(ctx context.Context) ([]sigreport.Standing, error) {
	var list []sigreport.Standing
	err := c.apiDo(ctx, apiCall{
		method: http.MethodGet, route: "escalation/principals",
		accept: func(response *http.Response, body []byte) bool {
			return apiDecode(response, body, &list) && list != nil
		},
	})
	if err != nil {
		return nil, err
	}
	return list, nil
}

// A ReleaseRequest returns a principal to normal.
type ReleaseRequest struct {
	// Source is empty for every source.
	Source    string `json:"source,omitzero"`
	Principal string `json:"principal"`
}

// A ReleaseResult says what a release changed at the portal.
type ReleaseResult struct {
	// Released names the sources in which the principal was above normal.
	Released []string `json:"released"`
}

// Release returns a principal to normal, throughout the fleet. It needs an ADMIN.
func (c *Client) Release(ctx context.Context, request ReleaseRequest) (*ReleaseResult, error) {
	call, err := apiPost("escalation/release", request)
	if err != nil {
		return nil, err
	}
	var result ReleaseResult
	call.key = rand.Text()
	call.accept = func(response *http.Response, body []byte) bool {
		return apiDecode(response, body, &result) && result.Released != nil
	}
	if err := c.apiDo(ctx, call); err != nil {
		return nil, err
	}
	return &result, nil
}

// Verdicts returns the policy, levels and releases of a source, with their ETag.
// Given the ETag that is still current, it returns no verdicts and no error. It
// needs a SERVICE. It is made for polling, so it tries only once.
func (c *Client) Verdicts(ctx context.Context, source, etag string) (*sigreport.Verdicts, string, error) {
	if source == "" {
		source = "default"
	}
	var verdicts *sigreport.Verdicts
	call := apiCall{method: http.MethodGet, route: "escalation/sources/" + url.PathEscape(source), etag: etag}
	call.accept = func(response *http.Response, body []byte) bool {
		if response.StatusCode == http.StatusNotModified {
			return etag != ""
		}
		etag = response.Header.Get("ETag")
		return apiDecode(response, body, &verdicts) && verdicts != nil && verdicts.Source != "" && !verdicts.Now.IsZero()
	}
	if err := c.apiSend(ctx, call); err != nil {
		return nil, "", err
	}
	return verdicts, etag, nil
}
