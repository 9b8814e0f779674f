package views

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/status"
)

const (
	dependenciesPerPage = 50
	// dependenciesOnOverview is how many of those that are amiss the overview shows.
	dependenciesOnOverview = 5

	// A chart has a slot for each of the last sixty probes.
	chartSlots, chartSlotWidth, chartHeight = 60, 4, 32
)

func dependencyLook(diagnostic status.Diagnostic) look {
	switch diagnostic.State {
	case status.Unavailable:
		return look{toneOutage, "Down"}
	case status.Misconfigured:
		return look{toneOutage, "Misconfigured"}
	case status.Slow:
		return look{toneDegraded, "Degraded"}
	case status.Disabled:
		return look{tonePaused, "Disabled"}
	default:
		if diagnostic.CheckedAt == nil {
			return look{toneMaintenance, "Not checked yet"}
		}
		if diagnostic.Error != nil {
			return look{toneDegraded, "Failing, not counted yet"}
		}
		return look{toneOK, "Healthy"}
	}
}

// worstFirst orders diagnostics by how soon someone should look at them.
func worstFirst(diagnostics []status.Diagnostic) []status.Diagnostic {
	calm := func(diagnostic status.Diagnostic) int {
		switch {
		case diagnostic.State == status.Unavailable && diagnostic.Criticality == status.Critical:
			return 0
		case diagnostic.State.IsAmiss():
			return 1
		case diagnostic.Error != nil:
			return 2
		default:
			return 3
		}
	}
	return slices.SortedStableFunc(slices.Values(diagnostics), func(a, b status.Diagnostic) int { return calm(a) - calm(b) })
}

func amiss(diagnostics []status.Diagnostic) []status.Diagnostic {
	return worstFirst(slices.DeleteFunc(slices.Clone(diagnostics), func(d status.Diagnostic) bool { return !d.State.IsAmiss() }))
}

// dependencyPage returns one page, counted from 0, and whether another follows.
func dependencyPage(diagnostics []status.Diagnostic, page int) (shown []status.Diagnostic, hasMore bool) {
	start := min(max(page, 0), len(diagnostics)) * dependenciesPerPage
	rest := worstFirst(diagnostics)[min(start, len(diagnostics)):]
	return rest[:min(len(rest), dependenciesPerPage)], len(rest) > dependenciesPerPage
}

// backedLabel returns the label of the component that a dependency backs; empty for none.
func backedLabel(situation *status.Situation, id string) string {
	backed := situation.Catalog.StoreComponent
	if id != status.StoreDependency {
		i := slices.IndexFunc(situation.Catalog.Dependencies, func(d status.Dependency) bool { return d.ID == id })
		if i < 0 {
			return ""
		}
		backed = situation.Catalog.Dependencies[i].Component
	}
	return situation.Public.Components[backed].Label
}

func formatLatency(latency time.Duration) string {
	switch {
	case latency >= time.Second:
		return fmt.Sprintf("%.1f s", latency.Seconds())
	case latency >= 10*time.Millisecond:
		return fmt.Sprintf("%d ms", latency.Milliseconds())
	default:
		return fmt.Sprintf("%.1f ms", float64(latency.Microseconds())/1000)
	}
}

// A chart draws recent probes as bars, the newest on the right. A failure is a
// bar of full height with a gap in it, so that colour never stands alone.
type chart struct {
	// passed and failed are SVG paths.
	passed, failed string
	caption        string
}

func newChart(samples []status.Sample) chart {
	samples = samples[max(len(samples)-chartSlots, 0):]
	var latencies []time.Duration
	for _, sample := range samples {
		if !sample.Failed {
			latencies = append(latencies, sample.Latency)
		}
	}
	slices.Sort(latencies)

	var passed, failed strings.Builder
	for i, sample := range samples {
		x := (chartSlots-len(samples)+i)*chartSlotWidth + chartSlotWidth/2
		if sample.Failed {
			fmt.Fprintf(&failed, "M%d 0v22m0 4v6", x)
		} else {
			height := 2 + (chartHeight-2)*sample.Latency/max(latencies[len(latencies)-1], 1)
			fmt.Fprintf(&passed, "M%d %dv-%d", x, chartHeight, height)
		}
	}

	caption := fmt.Sprintf("Recent checks: %d answered, %d failed", len(latencies), len(samples)-len(latencies))
	if len(latencies) > 0 {
		caption += fmt.Sprintf("; median %s, slowest %s", formatLatency(latencies[len(latencies)/2]), formatLatency(latencies[len(latencies)-1]))
	}
	return chart{passed: passed.String(), failed: failed.String(), caption: caption}
}
