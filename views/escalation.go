package views

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/sigobserve"
)

// Escalation is what the escalation page shows.
type Escalation struct {
	Sources []EscalationSource
	// Search is the prefix that every listed principal has.
	Search string
	// LacksTransitions reports that the database did not answer.
	LacksTransitions bool
}

// An EscalationSource is one origin of signature events.
type EscalationSource struct {
	Name string
	// IsPortal marks the source of the portal's own checks.
	IsPortal                    bool
	Network, Channel, Namespace string
	// Mode is the one that applies, whatever Policy says.
	Mode   escalation.Mode
	Policy escalation.Config
	// Degrades is the component, if any, that shows as degraded from DegradesAt blocked principals.
	Degrades   string
	DegradesAt int
	// LastHour has a tally for each minute, oldest first.
	LastHour      []SignatureTally
	Soft, Blocked int
	// Standings are the first of those that match the search, of which there are Matches.
	Standings   []escalation.Standing
	Matches     int
	Transitions []escalation.Transition
}

// ranked puts first the sources that need attention, and last those with nothing to show.
func (e Escalation) ranked() []EscalationSource {
	rank := func(s EscalationSource) int {
		return slices.Index([]bool{s.Blocked > 0, s.Soft > 0, s.hasEvents() && !s.IsPortal, s.hasEvents(), true}, true)
	}
	return slices.SortedStableFunc(slices.Values(e.Sources), func(a, b EscalationSource) int { return cmp.Compare(rank(a), rank(b)) })
}

// isUnused reports that no application has been heard from, and there is nobody to search for.
func (e Escalation) isUnused() bool {
	return e.Search == "" && !slices.ContainsFunc(e.Sources, func(s EscalationSource) bool {
		return s.hasEvents() && !s.IsPortal || s.Soft+s.Blocked+len(s.Transitions) > 0
	})
}

func (s EscalationSource) hasEvents() bool { return sumTallies(s.LastHour).total() > 0 }

// regionID has a dot, which no source's name has.
func (s EscalationSource) regionID(part string) string { return part + "." + s.Name }

func (s EscalationSource) labels() string {
	return strings.Join(slices.DeleteFunc([]string{s.Network, s.Channel, s.Namespace}, func(l string) bool { return l == "" }), " · ")
}

func (s EscalationSource) levelLook(level sigobserve.Level) look {
	switch isMonitored := s.Mode == escalation.ModeMonitor; {
	case level == sigobserve.LevelBlocked && isMonitored:
		return look{toneOutage, "Would be blocked"}
	case level == sigobserve.LevelBlocked:
		return look{toneOutage, "Blocked"}
	case isMonitored:
		return look{toneDegraded, "Would be soft"}
	default:
		return look{toneDegraded, "Soft"}
	}
}

// policyKeys are named as in portal.yaml, where an operator would change them.
func (s EscalationSource) policyKeys() []option {
	p := s.Policy
	number := func(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
	span := func(d time.Duration) string { return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String()) }
	keys := []option{
		{number(p.Rate), "rate"},
		{strconv.Itoa(p.Burst), "burst"},
		{span(p.Window), "window"},
		{strconv.Itoa(p.MinSamples), "minSamples"},
		{number(p.ErrorRateThreshold), "errorRateThreshold"},
		{number(p.InvalidSignatureRateThreshold), "invalidSignatureRateThreshold"},
		{number(p.QuotaReductionFactor), "quotaReductionFactor"},
		{span(p.SoftDuration), "softDuration"},
		{span(p.BlockDuration), "blockDuration"},
		{span(p.DeescalateAfter), "deescalateAfter"},
		{span(p.IdleTTL), "idleTTL"},
		{strconv.Itoa(p.MaxPrincipals), "maxPrincipals"},
	}
	if s.Degrades != "" {
		keys = append(keys, option{fmt.Sprintf("%s, from %d blocked", s.Degrades, s.DegradesAt), "degrade"})
	}
	return keys
}

func escalationModeLook(mode escalation.Mode) look {
	switch mode {
	case escalation.ModeEnforce:
		return look{toneOK, "Enforce"}
	case escalation.ModeMonitor:
		return look{toneMaintenance, "Monitor"}
	default:
		return look{tonePaused, "Off"}
	}
}

func escalationReason(reason sigobserve.Reason) string {
	return cmp.Or(map[sigobserve.Reason]string{
		sigobserve.ReasonRate:                 "too many calls",
		sigobserve.ReasonInvalidSignatureRate: "too many invalid signatures",
		sigobserve.ReasonErrorRate:            "too many errors",
		sigobserve.ReasonBlockExpired:         "its block ran out",
		sigobserve.ReasonQuietPeriod:          "a quiet period",
		sigobserve.ReasonReleased:             "released by an operator",
	}[reason], string(reason))
}

func shortPrincipal(principal string) string {
	const digits = 12
	if len(principal) <= digits {
		return principal
	}
	return principal[:digits] + "…"
}

func principalField() field {
	return field{name: "principal", label: "Find a principal", subject: "The principal"}
}
