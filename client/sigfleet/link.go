package sigfleet

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/statusportal/portal/client"
	"github.com/statusportal/portal/domain/fault"
)

const (
	callTimeout = 5 * time.Second
	// passingPause is short enough for a portal that is back to be heard within a second.
	passingPause = 500 * time.Millisecond
	// lastingPause is long because the portal holds each wrong token against this host's address.
	lastingPause = 5 * time.Second
)

// A direction is one of the two things that a member does with its portal.
type direction int

const (
	reporting direction = iota
	following
	directions
)

// A trouble is a kind of failure, in the words that are logged.
type trouble string

const (
	noTrouble     trouble = ""
	wrongToken    trouble = "the portal does not accept the token: give it a current one with the role SERVICE"
	unknownSource trouble = "the portal does not know the source: add it under escalation in portal.yaml"
	outOfContact  trouble = "out of contact with the portal: this instance decides alone, by the last policy"
)

func troubleOf(err error) trouble {
	problem, refused := errors.AsType[*client.Problem](err)
	switch {
	case err == nil:
		return noTrouble
	case errors.Is(err, client.ErrUnauthenticated), errors.Is(err, client.ErrForbidden):
		return wrongToken
	case refused && (problem.Code == fault.NotFound || problem.Status == http.StatusUnprocessableEntity && problem.Field == "source"):
		return unknownSource
	default:
		return outOfContact
	}
}

// pauseAfter returns how long to leave the portal alone after a call.
func pauseAfter(err error) time.Duration {
	switch troubleOf(err) {
	case noTrouble:
		return 0
	case outOfContact:
		if problem, refused := errors.AsType[*client.Problem](err); refused {
			return min(max(problem.RetryAfter, passingPause), lastingPause)
		}
		return passingPause
	default:
		return lastingPause
	}
}

// A link is what the reporter and the follower share.
type link struct {
	portal *client.Client
	source string
	clock  *portalClock
	logger *slog.Logger

	mu       sync.Mutex
	troubles [directions]trouble
}

func newLink(portal *client.Client, source string, logger *slog.Logger) *link {
	return &link{portal: portal, source: source, clock: newPortalClock(), logger: logger.With("source", source)}
}

// note takes in how a call ended. It logs a trouble once, whichever direction meets it first.
func (l *link) note(d direction, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	before, now := l.troubles, troubleOf(err)
	l.troubles[d] = now
	switch {
	case now == noTrouble:
		// Only polls are sure to come, so one that recovers speaks for the reports too.
		if before[d] != noTrouble && l.troubles[following] == noTrouble {
			l.troubles[reporting] = noTrouble
			l.logger.Info("in contact with the portal again")
		}
	case slices.Contains(before[:], now):
	case now == outOfContact:
		l.logger.Warn(string(now), "error", err)
	default:
		l.logger.Error(string(now), "error", err)
	}
}

// sleep reports whether the whole wait passed before ctx ended.
func sleep(ctx context.Context, wait time.Duration) bool {
	select {
	case <-time.After(wait):
		return true
	case <-ctx.Done():
		return false
	}
}
