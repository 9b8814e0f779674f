package replica

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/probe"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store"
)

// A visit is what one check-in found.
type visit struct {
	now  time.Time
	self store.Replica
	// watched is how long this replica has been in contact. Only that much of another's silence counts.
	watched time.Duration
	members []Member
	// leader is the last that River elected, and isLed reports that its term still runs.
	leader           string
	isLed            bool
	revision, schema int64
	setups           map[string]service.Setup
	// reports are the new ones, by replica.
	reports map[string][]byte
}

// checkIn leaves the first check-in after an outage to [Replica.Prepare].
func (r *Replica) checkIn(ctx context.Context) {
	r.turn.Lock()
	defer r.turn.Unlock()
	if situation := r.options.Service.Situation(); situation == nil || situation.Facts.Stale {
		r.standAloneLocked()
	} else if err := r.checkInLocked(ctx, false); err != nil && ctx.Err() == nil {
		// The service reports outages, and the others show this replica as silent.
		r.options.Logger.Debug("cannot check in with the other replicas", "error", err)
	}
}

// standAloneLocked probes everything, as no other replica's verdicts can arrive.
func (r *Replica) standAloneLocked() {
	r.options.Probes.Assign(probe.Duty{HasCompany: len(r.Members()) > 1, BeatsMayBeUnsaved: true}, r.health())
	r.publish(roster{members: r.Members()})
}

func (r *Replica) checkInLocked(ctx context.Context, isReturn bool) error {
	config := r.config.Load()
	if config.Digest != r.last.ConfigDigest {
		r.reports.heard = nil
	}
	self := r.describeLocked(config)
	isUrgent, err := r.draftReportLocked(&self)
	if err != nil {
		return err
	}
	isUrgent = isUrgent || self.Stopping != r.last.Stopping || self.RefreshAsked != r.last.RefreshAsked

	var v visit
	err = r.options.Store.UpdateReplicas(ctx, func(tx *store.Tx) (err error) {
		v = visit{self: self}
		hasJoined, err := r.sayLocked(tx, &v, config)
		if err != nil {
			return err
		}
		if err := r.readLocked(tx, &v); err != nil {
			return err
		}
		if isUrgent || hasJoined || v.leader != r.leader {
			return tx.Signal(store.ReplicasChanged)
		}
		return nil
	})
	if err == nil {
		r.adoptLocked(&v, isReturn)
	}
	return err
}

func (r *Replica) describeLocked(config *Config) store.Replica {
	self := store.Replica{
		ID: r.options.Jobs.ID(), Place: r.options.Place, Name: r.options.Name, Version: r.options.Version,
		SchemaVersion: r.knownSchema, ConfigDigest: config.Digest, StartedAt: r.last.StartedAt,
		RefreshAsked: r.refreshes.asked.Load(), RefreshAnswered: r.refreshes.answered,
	}
	if situation := r.options.Service.Situation(); situation != nil {
		self.Revision = situation.Facts.Revision
	}
	self.Lags = self.Revision < r.target && time.Since(r.caughtUpAt) > r.checkIns(lagAfter)
	select {
	case <-r.options.Stopping:
		self.Stopping = true
	default:
	}
	return self
}

// sayLocked stores this replica's entry, and its report if that is new.
func (r *Replica) sayLocked(tx *store.Tx, v *visit, config *Config) (hasJoined bool, err error) {
	if v.now, err = tx.Clock(); err != nil {
		return false, err
	}
	if !r.contactSince.IsZero() && v.now.Sub(r.last.SeenAt) < r.checkIns(lagAfter) {
		v.watched = v.now.Sub(r.contactSince)
	}
	v.self.SeenAt = v.now
	if v.self.StartedAt.IsZero() {
		v.self.StartedAt = v.now.Add(-time.Since(r.startedAt))
	}

	isListed, err := tx.TouchReplica(v.self)
	if err == nil && !isListed {
		err = tx.PutReplica(v.self, config.Setup.Encode())
	}
	if err == nil && r.reports.own != nil && (!isListed || !r.reports.isSaved) {
		err = tx.PutProbeReport(v.self.ID, r.reports.own)
	}
	return !isListed, err
}

func (r *Replica) readLocked(tx *store.Tx, v *visit) (err error) {
	if v.revision, err = tx.Revision(); err != nil {
		return err
	}
	if v.schema, err = tx.SchemaVersion(); err != nil {
		return err
	}
	if v.leader, v.isLed, err = lastLeader(tx, v.now); err != nil {
		return err
	}
	if err := r.listLocked(tx, v); err != nil {
		return err
	}
	if v.setups, err = r.readSetupsLocked(tx, v.members); err != nil {
		return err
	}
	v.reports, err = r.readReportsLocked(tx, v.members)
	return err
}

// lastLeader also returns one whose term ran out, as in an outage. It probes until there is another.
func lastLeader(tx *store.Tx, now time.Time) (id string, leads bool, err error) {
	if id, err = tx.JobLeader(now); id != "" || err != nil {
		return id, true, err
	}
	id, err = tx.JobLeader(time.Time{})
	return id, false, err
}

// listLocked drops the replicas that are gone, and ends the term of a leader
// that is silent, which River would let run for fifteen seconds.
func (r *Replica) listLocked(tx *store.Tx, v *visit) error {
	listed, err := tx.Replicas()
	if err != nil {
		return err
	}
	for _, replica := range listed {
		silence := min(v.now.Sub(replica.SeenAt), v.watched)
		member := Member{
			Replica: replica, IsSelf: replica.ID == v.self.ID,
			IsSilent: silence > r.checkIns(silentAfter), IsOutdated: replica.SchemaVersion < v.schema,
		}
		if member.IsSilent && member.ID == v.leader {
			v.leader, v.isLed, err = "", false, tx.DeposeJobLeader(member.ID)
		}
		member.Leads = v.isLed && member.ID == v.leader
		if silence <= r.checkIns(goneAfter) {
			v.members = append(v.members, member)
		} else if err == nil {
			err = tx.DeleteReplica(member.ID)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Replica) readSetupsLocked(tx *store.Tx, members []Member) (map[string]service.Setup, error) {
	setups := map[string]service.Setup{}
	for _, member := range members {
		digest := member.ConfigDigest
		if setup, isKnown := r.setups[digest]; isKnown {
			setups[digest] = setup
			continue
		}
		encoded, err := tx.ReplicaSetup(digest)
		if err != nil {
			return nil, err
		}
		// The replica may have left since the list was read.
		if setup, err := service.DecodeSetup(encoded); err == nil {
			setups[digest] = setup
		}
	}
	return setups, nil
}

// adoptLocked acts on a check-in that has committed.
func (r *Replica) adoptLocked(v *visit, isReturn bool) {
	before, hadCompany := r.othersSetupsLocked(r.Members()), len(r.Members()) > 1
	if r.last.ID == "" {
		r.refreshes.answered = lastTicket(v.members)
	}
	r.last, r.leader, r.setups, r.contactSince = v.self, v.leader, v.setups, v.now.Add(-v.watched)
	if v.self.Revision >= r.target || isReturn {
		r.target, r.caughtUpAt = v.revision, time.Now()
	}

	if others := r.othersSetupsLocked(v.members); !maps.Equal(others, before) {
		r.options.Service.SetOthers(slices.Collect(maps.Values(others)))
	}
	r.hearLocked(v)
	r.assignLocked(v, isReturn)
	markOddConfigurations(v.members)
	r.publish(roster{members: v.members, isCurrent: true})

	if !v.isLed {
		r.options.Jobs.Stand()
	}
	if v.schema > r.knownSchema {
		r.markOutdated()
	}
	// A newcomer is owed a report.
	if !hadCompany && len(v.members) > 1 {
		r.Hurry()
	}
}

func (r *Replica) othersSetupsLocked(members []Member) map[string]service.Setup {
	others := map[string]service.Setup{}
	for _, member := range members {
		if setup, isKnown := r.setups[member.ConfigDigest]; isKnown && !member.IsSelf {
			others[member.ConfigDigest] = setup
		}
	}
	return others
}

// health returns the verdicts that the portal shows.
func (r *Replica) health() map[string]status.DependencyState {
	if situation := r.options.Service.Situation(); situation != nil {
		return situation.Facts.Health
	}
	return nil
}
