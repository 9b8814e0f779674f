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
	"github.com/statusportal/portal/internal/store"
)

const releaseAction = "escalation.release"

// A ReleaseRequest asks for a principal's return to normal.
type ReleaseRequest struct {
	// Source is empty for all.
	Source    string `json:"source"`
	Principal string `json:"principal"`
}

// Released is the answer to a [ReleaseRequest].
type Released struct {
	// Sources are those in which the principal was above normal.
	Sources []string `json:"released"`
	// Replayed reports that the release was made earlier, and this was its answer.
	Replayed bool `json:"-"`
}

// Release makes the release that an ADMIN requests, and returns once it is durable.
// One of a principal who is normal here is stored too, as a client may have throttled
// it on its own. A request that repeats a key gets the first answer and changes nothing.
func (f *Fleet) Release(ctx context.Context, caller access.Caller, request ReleaseRequest, key string) (Released, error) {
	if err := caller.Require(access.Admin); err != nil {
		return Released{}, err
	}
	principal, err := sigreport.ParsePrincipal(strings.TrimSpace(request.Principal))
	if err != nil {
		return Released{}, err
	}
	if principal == "" {
		return Released{}, fault.Field("principal", "is required")
	}
	sources, err := f.findOrAll(request.Source)
	if err != nil {
		return Released{}, err
	}
	ticket, err := newTicket(caller, key, request)
	if err != nil {
		return Released{}, err
	}

	f.turn.Lock()
	defer f.turn.Unlock()
	var answer Released
	var release sigreport.Release
	// An operator whose phone loses its signal still meant the release.
	err = f.options.Store.Update(context.WithoutCancel(ctx), func(tx *store.Tx) (err error) {
		release = sigreport.Release{Principal: principal, At: storable(time.Now())}
		answer, err = ticket.once(tx, release.At, func() (Released, error) { return f.storeRelease(tx, caller, sources, release) })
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

func (f *Fleet) storeRelease(tx *store.Tx, caller access.Caller, sources []*source, release sigreport.Release) (Released, error) {
	if err := catchUp(tx, sources...); err != nil {
		return Released{}, err
	}
	answer := Released{Sources: []string{}}
	for _, s := range sources {
		if err := tx.AddRelease(s.name, release, s.mirror.revision+1); err != nil {
			return Released{}, err
		}
		level := s.engine.Standing(release.Principal).Level
		if level == sigobserve.LevelNormal {
			continue
		}
		answer.Sources = append(answer.Sources, s.name)
		lifted := escalation.Transition{Previous: level, Standing: escalation.Standing{
			Principal: release.Principal, Level: sigobserve.LevelNormal, Reason: sigobserve.ReasonReleased, Since: release.At,
		}}
		if err := s.writeTransitions(tx, []escalation.Transition{lifted}, release.At); err != nil {
			return Released{}, err
		}
	}
	if err := tx.PruneReleases(release.At.Add(-releaseLifetime)); err != nil {
		return Released{}, err
	}
	where := "In every source."
	if len(sources) == 1 {
		where = "In " + sources[0].name + "."
	}
	return answer, tx.AppendAudit(caller.Audit(release.At, releaseAction, release.Principal, f.setup.Load().redactor.Redact(where)))
}
