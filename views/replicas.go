package views

import (
	"fmt"
	"strings"
	"time"
)

const (
	replicasRoute = "/console/replicas"
	// namedReplicas is how many a warning names.
	namedReplicas = 3
)

// A Replica is one of the portals that share the database.
type Replica struct {
	Name, Version, ConfigDigest string
	StartedAt, SeenAt           time.Time
	Revision                    int64
	// Probes is how many dependencies it probes.
	Probes                  int
	IsSelf, Leads, Stopping bool
	// Each of the rest is a [replicaFault].
	IsSilent, IsOutdated, Lags, IsOdd bool
}

// A replicaFault is one way in which a replica can be amiss.
type replicaFault struct {
	has  func(Replica) bool
	look look
	// advice follows the label.
	advice string
}

func replicaFaults() []replicaFault {
	return []replicaFault{
		{
			func(m Replica) bool { return m.IsSilent },
			look{toneOutage, "Not responding"},
			"It has stopped or lost the database. The others have taken over its work, and will drop it from the list.",
		},
		{
			func(m Replica) bool { return m.IsOutdated && !m.IsSilent },
			look{toneOutage, "Outdated"},
			"A newer version has migrated the database, so it takes no writes. Upgrade it.",
		},
		{
			func(m Replica) bool { return m.Lags && !m.IsSilent },
			look{toneDegraded, "Lagging"},
			"It shows an older status than the database has. Check its log and its load.",
		},
		{
			func(m Replica) bool { return m.IsOdd && !m.IsSilent },
			look{toneDegraded, "Different configuration"},
			"Visitors may see a different page there. Unless a deploy is under way, compare portal.yaml, its variables and the base URL.",
		},
	}
}

// ReplicaWarnings returns a line for each fault that any replica has.
func ReplicaWarnings(members []Replica) (warnings []string) {
	for _, fault := range replicaFaults() {
		var names []string
		for _, member := range members {
			if fault.has(member) {
				names = append(names, member.Name)
			}
		}
		if more := len(names) - namedReplicas; more > 0 {
			names = append(names[:namedReplicas], fmt.Sprintf("and %d more", more))
		}
		if len(names) > 0 {
			warnings = append(warnings, fmt.Sprintf("Replica %s: %s. %s", strings.Join(names, ", "), strings.ToLower(fault.look.label), fault.advice))
		}
	}
	return warnings
}

func replicaLooks(member Replica) (looks []look) {
	for _, fault := range replicaFaults() {
		if fault.has(member) {
			looks = append(looks, fault.look)
		}
	}
	if member.Stopping {
		looks = append(looks, look{tonePaused, "Stopping"})
	}
	if len(looks) == 0 {
		looks = append(looks, look{toneOK, "In step"})
	}
	return looks
}

func replicaRole(member Replica) string {
	role := "Follower"
	if member.Leads {
		role = "Leader"
	}
	switch member.Probes {
	case 0:
		return role
	case 1:
		return role + ", probes 1 dependency"
	default:
		return fmt.Sprintf("%s, probes %d dependencies", role, member.Probes)
	}
}
