package client

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/fault"
)

// The errors of a [Client], for [errors.Is]. The first four match a [Problem] by its HTTP status.
var (
	// ErrUnauthenticated is a token that is missing, wrong, expired or revoked.
	ErrUnauthenticated = errors.New("the token was not accepted")
	// ErrForbidden is a token whose role is too low.
	ErrForbidden = errors.New("the token's role is too low")
	// ErrInvalid is a request with a field that is missing or wrong.
	ErrInvalid = errors.New("the request is invalid")
	// ErrUnavailable is a 502, 503 or 504, from the portal or a proxy before it.
	ErrUnavailable = errors.New("the portal is unavailable")
	// ErrBadAnswer is a success that does not hold what was asked for.
	ErrBadAnswer = errors.New("the answer is not a portal's status")
	// ErrUnconfirmed goes with the cause when a write failed, yet may have been stored.
	ErrUnconfirmed = errors.New("the change may or may not have been made")
)

// A Problem is a refusal. Code and Field are empty if it is not the portal's own, as with a proxy's.
type Problem struct {
	// Status is the HTTP status.
	Status int        `json:"-"`
	Code   fault.Code `json:"errorCode"`
	// Field names the input at fault, as the JSON API spells it.
	Field  string `json:"field"`
	Detail string `json:"detail"`
	// RetryAfter is zero if the answer did not say.
	RetryAfter time.Duration `json:"-"`
}

func (p *Problem) Error() string {
	answer := strings.TrimSpace(fmt.Sprintf("%d %s", p.Status, http.StatusText(p.Status)))
	return fmt.Sprintf("%s (%s)", cmp.Or(p.Detail, "the request was refused"), answer)
}

// Unwrap returns the error above that goes with the status, or nil.
func (p *Problem) Unwrap() error {
	switch p.Status {
	case http.StatusUnauthorized:
		return ErrUnauthenticated
	case http.StatusForbidden:
		return ErrForbidden
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return ErrInvalid
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return ErrUnavailable
	default:
		return nil
	}
}

func apiProblem(response *http.Response, body []byte) *Problem {
	var problem Problem
	if json.Unmarshal(body, &problem) != nil || problem.Code == "" {
		problem = Problem{}
	}
	problem.Status = response.StatusCode
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 32); err == nil {
		problem.RetryAfter = time.Duration(seconds) * time.Second
	}
	if target, err := response.Location(); err == nil {
		// The rest of the address may hold a secret of a sign-in page.
		problem.Detail = fmt.Sprintf("the redirect to %s://%s was not followed; give the portal's own URL", target.Scheme, target.Host)
	}
	return &problem
}
