package replica

import (
	"maps"
	"slices"

	"github.com/statusportal/portal/internal/probe"
	"github.com/statusportal/portal/internal/service"
)

// A share is a set of dependencies. That of a portal on its own is nil, and has them all.
type share map[string]bool

func (s share) has(dependency string) bool { return s == nil || s[dependency] }

// Probes reports whether this replica's verdicts on a dependency are the ones to store.
func (r *Replica) Probes(dependency string) bool {
	current := r.share.Load()
	return current == nil || current.has(dependency)
}

// assignLocked hands the probes their duty.
func (r *Replica) assignLocked(v *visit, isReturn bool) {
	own := divide(v.members, v.leader, v.setups)
	vouched := own
	// In an outage every replica has probed. What they found is stored by one that had the duty on both sides of it.
	if isReturn && own != nil {
		vouched = maps.Clone(own)
		maps.DeleteFunc(vouched, func(dependency string, _ bool) bool { return !r.Probes(dependency) })
	}
	r.share.Store(&vouched)

	hasCompany, health := len(v.members) > 1, r.health()
	r.options.Probes.Assign(probe.Duty{
		Covers: own.has, HasCompany: hasCompany, BeatsMayBeUnsaved: v.watched < r.checkIns(lagAfter),
	}, health)
	if !isReturn {
		r.options.Probes.Insist(health)
	}
	if hasCompany {
		r.options.Probes.ReloadBeats()
	}
}

// divide gives each dependency to the leader. What that lacks in its
// configuration, and everything between two leaders, goes to the longest
// running replica that has it. It counts each member's, and returns this replica's.
func divide(members []Member, leader string, setups map[string]service.Setup) share {
	rank := func(member *Member) int {
		switch {
		case member.IsSilent:
			return 3
		case member.IsOutdated:
			return 2
		case member.ID != leader:
			return 1
		default:
			return 0
		}
	}
	ranked := make([]*Member, len(members))
	for i := range members {
		ranked[i] = &members[i]
	}
	slices.SortStableFunc(ranked, func(a, b *Member) int { return rank(a) - rank(b) })

	own, taken := share{}, share{}
	for _, member := range ranked {
		setup, isKnown := setups[member.ConfigDigest]
		if !isKnown || member.IsSilent {
			continue
		}
		for _, dependency := range setup.Catalog.Dependencies {
			if taken[dependency.ID] {
				continue
			}
			taken[dependency.ID] = true
			member.Probes++
			if member.IsSelf {
				own[dependency.ID] = true
			}
		}
	}
	if len(members) == 1 {
		return nil
	}
	return own
}
