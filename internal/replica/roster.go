package replica

import (
	"slices"

	"github.com/statusportal/portal/internal/store"
)

// A Member is a replica as this one sees it.
type Member struct {
	store.Replica

	IsSelf, Leads bool
	// Probes is how many dependencies it probes.
	Probes int
	// IsSilent reports that it has stopped checking in.
	IsSilent bool
	// IsOutdated reports that a newer version has migrated the database.
	IsOutdated bool
	// IsOdd reports that its configuration is not the one that most have.
	IsOdd bool
}

// A roster is the list of replicas at one check-in. It is never modified.
type roster struct {
	members []Member
	// isCurrent is false while the database is away.
	isCurrent bool
	// replaced is closed when there is a newer one.
	replaced chan struct{}
}

// Members returns the replicas at the last check-in, the longest running
// first; none with SQLite. They are shared, so never modify them.
func (r *Replica) Members() []Member { return r.roster.Load().members }

func (r *Replica) publish(next roster) {
	next.replaced = make(chan struct{})
	if last := r.roster.Swap(&next); last != nil {
		close(last.replaced)
	}
}

// markOddConfigurations goes by the longest running replica where there is no majority.
func markOddConfigurations(members []Member) {
	counts := map[string]int{}
	for _, member := range members {
		if !member.IsSilent {
			counts[member.ConfigDigest]++
		}
	}
	if len(counts) < 2 {
		return
	}
	usual := slices.MaxFunc(members, func(a, b Member) int { return counts[a.ConfigDigest] - counts[b.ConfigDigest] })
	for i, member := range members {
		members[i].IsOdd = member.ConfigDigest != usual.ConfigDigest
	}
}
