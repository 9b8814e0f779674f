package sigfleet

import (
	"context"
	"fmt"
	"time"

	"github.com/statusportal/portal/client/sigstack"
	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/sigreport"
)

const (
	pollInterval = 250 * time.Millisecond
	// releaseGrace lets a release cover a level that was reached while it was on its way here.
	releaseGrace = time.Second
)

// A follower brings the portal's verdicts into the local stack.
type follower struct {
	*link

	stack *sigstack.Stack
	etag  string
	// released holds the time of each release in the last verdicts, which all have been applied.
	released map[string]time.Time
}

func (f *follower) run(ctx context.Context) {
	for {
		err := f.poll(ctx)
		if ctx.Err() != nil {
			return
		}
		f.note(following, err)
		if !sleep(ctx, max(pollInterval, pauseAfter(err))) {
			return
		}
	}
}

func (f *follower) poll(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	asked := time.Now()
	verdicts, etag, err := f.portal.Verdicts(ctx, f.source, f.etag)
	if verdicts == nil {
		return err
	}
	f.clock.learn(verdicts.Now, asked, time.Now())

	// The policy goes first, so that the levels of a source in monitor never meet a local enforce.
	if err := f.adoptPolicy(verdicts.Policy); err != nil {
		return err
	}
	// A level that is listed beside a release came after it.
	f.applyReleases(verdicts.Releases)
	for _, s := range verdicts.Principals {
		f.stack.Adopt(escalation.Standing{
			Principal: s.Principal, Level: s.Level, Reason: s.Reason,
			Since: f.clock.toLocal(s.Since), Until: f.clock.toLocal(s.Until),
		})
	}
	f.etag = etag
	return nil
}

func (f *follower) adoptPolicy(policy escalation.Config) error {
	isFirst := f.released == nil
	isNews := isFirst || policy != f.stack.Config()
	if err := f.stack.Reconfigure(policy); err != nil {
		return fmt.Errorf("this client cannot apply the portal's policy: %w", err)
	}
	if isNews {
		f.logger.Info("adopted the portal's policy", "mode", policy.Mode)
	}
	return nil
}

// applyReleases applies each release once. The portal lists one for some time,
// during which the principal may earn a new level.
func (f *follower) applyReleases(releases []sigreport.Release) {
	listed := make(map[string]time.Time, len(releases))
	for _, release := range releases {
		if release.At.After(listed[release.Principal]) {
			listed[release.Principal] = release.At
		}
	}
	for principal, at := range listed {
		isNew := at.After(f.released[principal])
		if isNew && f.earnedAt(principal).Before(f.clock.toLocal(at).Add(releaseGrace)) {
			f.stack.Release(principal)
		}
	}
	f.released = listed
}

// earnedAt returns when a principal earned its level. What follows a block was earned with it.
func (f *follower) earnedAt(principal string) time.Time {
	standing := f.stack.Standing(principal)
	if standing.Reason == sigobserve.ReasonBlockExpired {
		return standing.Since.Add(-f.stack.Config().BlockDuration)
	}
	return standing.Since
}
