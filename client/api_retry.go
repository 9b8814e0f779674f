package client

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"
)

// apiMaxWait also caps a Retry-After, as someone is usually waiting for the answer.
const apiMaxWait = 5 * time.Second

// apiDo sends a call until it gets a lasting answer or runs out of retries.
func (c *Client) apiDo(ctx context.Context, call apiCall) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	inDoubt := false
	for left, wait := c.retries, min(c.delay, apiMaxWait); ; left, wait = left-1, min(2*wait, apiMaxWait) {
		err := c.apiSend(ctx, call)
		if err == nil {
			return nil
		}
		inDoubt = inDoubt || call.body != nil && apiMayHaveArrived(err)
		couldCountTwice := inDoubt && call.key == ""

		if left > 0 && !couldCountTwice && ctx.Err() == nil && apiMayPass(err) && apiSleep(ctx, max(wait, apiAskedWait(err))) {
			continue
		}
		if ended := ctx.Err(); ended != nil && !errors.Is(err, ended) {
			err = fmt.Errorf("%w, after: %w", ended, err)
		}
		if inDoubt {
			err = fmt.Errorf("%w; %w", err, ErrUnconfirmed)
		}
		return err
	}
}

// apiMayPass reports whether another attempt could succeed.
func apiMayPass(err error) bool {
	if _, refused := errors.AsType[*Problem](err); refused {
		return errors.Is(err, ErrUnavailable)
	}
	return !errors.Is(err, ErrBadAnswer) && !apiIsUntrusted(err)
}

// apiMayHaveArrived reports whether the portal could have acted on an attempt that failed.
func apiMayHaveArrived(err error) bool {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem.Status >= http.StatusInternalServerError
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" {
		return false
	}
	return !apiIsUntrusted(err)
}

func apiIsUntrusted(err error) bool {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return untrusted || errors.Is(err, http.ErrSchemeMismatch)
}

func apiAskedWait(err error) time.Duration {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return min(problem.RetryAfter, apiMaxWait)
	}
	return 0
}

// apiSleep reports whether the whole wait passed before ctx ended.
func apiSleep(ctx context.Context, wait time.Duration) bool {
	select {
	case <-time.After(wait):
		return true
	case <-ctx.Done():
		return false
	}
}
