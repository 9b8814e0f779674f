package fleet

import (
	"context"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/sigreport"
	"github.com/statusportal/portal/internal/idempotency"
	"github.com/statusportal/portal/internal/plainjson"
	"github.com/statusportal/portal/internal/store"
)

const releaseAction = "escalation.release"

// A ReleaseRequest asks for a principal's return to normal.
type ReleaseRequest struct {
	// Source is empty for all.
	Source    string `json:"source"`
	Principal string `json:"principal"`
}

// Release makes the release that an ADMIN requests, and returns once it is durable.
// The answer's one field, released, lists the sources in which the principal was above normal.
//
// A release of a principal who is normal here is stored too, as a client may have throttled
// it on its own. A request that repeats a key gets the first answer and changes nothing.
func (f *Fleet) Release(ctx context.Context, caller access.Caller, request ReleaseRequest, key string) (idempotency.Answer, error) {
	if err := caller.Require(access.Admin); err != nil {
		return idempotency.Answer{}, err
	}
	principal, err := sigreport.ParsePrincipal(strings.TrimSpace(request.Principal))
	if err != nil {
		return idempotency.Answer{}, err
	}
	if principal == "" {
		return idempotency.Answer{}, fault.Field("principal", "is required")
	}
	sources, err := f.findOrAll(request.Source)
	if err != nil {
		return idempotency.Answer{}, err
	}
	// A retry must not lift a level that was earned since. A release holds no secret to guess.
	ticket, err := idempotency.NewTicket(nil, caller, key, releaseAction, request)
	if err != nil {
		return idempotency.Answer{}, err
	}

	f.turn.Lock()
	defer f.turn.Unlock()
	var answer idempotency.Answer
	var release sigreport.Release
	// An operator whose phone loses its signal still meant the release.
	err = f.options.Store.Update(context.WithoutCancel(ctx), func(tx *store.Tx) (err error) {
		release = sigreport.Release{Principal: principal, At: storable(time.Now())}
		answer, err = ticket.Once(tx, release.At, func() ([]byte, error) { return f.storeRelease(tx, caller, sources, release) })
		return err
	})
	if err != nil || answer.Replayed {
		return answer, err
	}
	for _, s := range sources {
		s.mirror.revision++
		s.release(release)
	}
	return answer, nil
}

func (f *Fleet) storeRelease(tx *store.Tx, caller access.Caller, sources []*source, release sigreport.Release) (answer []byte, err error) {
	if err := catchUp(tx, sources...); err != nil {
		return nil, err
	}
	released := []string{}
	for _, s := range sources {
		if err := tx.AddRelease(s.name, release, s.mirror.revision+1); err != nil {
			return nil, err
		}
		level := s.engine.Standing(release.Principal).Level
		if level == sigobserve.LevelNormal {
			continue
		}
		released = append(released, s.name)
		lifted := escalation.Transition{Previous: level, Standing: escalation.Standing{
			Principal: release.Principal, Level: sigobserve.LevelNormal, Reason: sigobserve.ReasonReleased, Since: release.At,
		}}
		if err := s.writeTransitions(tx, []escalation.Transition{lifted}, release.At); err != nil {
			return nil, err
		}
	}
	if err := tx.PruneReleases(release.At.Add(-releaseLifetime)); err != nil {
		return nil, err
	}
	where := "In every source."
	if len(sources) == 1 {
		where = "In " + sources[0].name + "."
	}
	if err := tx.AppendAudit(caller.Audit(release.At, releaseAction, release.Principal, f.setup.Load().redactor.Redact(where))); err != nil {
		return nil, err
	}
	return plainjson.Marshal(map[string][]string{"released": released})
}
