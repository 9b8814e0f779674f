package views

import (
	"fmt"
	"strconv"
	"strings"
)

// The chart's units. A minute is as wide as its bar and the gap after it.
const (
	outcomeChartHeight = 100
	outcomeMinuteWidth = 10
	outcomeBarWidth    = 8
	// thinnestOutcome keeps one forgery among a million calls in sight.
	thinnestOutcome = 1.5
)

// A SignatureTally counts operations by their outcome.
type SignatureTally struct {
	OK, Error, Invalid, Throttled int
	// WouldRefuse counts those among them that went ahead in monitor, and would not have in enforce.
	WouldRefuse int
}

func (t SignatureTally) total() int { return t.OK + t.Error + t.Invalid + t.Throttled }

// counts are in the order of [outcomeLooks].
func (t SignatureTally) counts() [4]int { return [...]int{t.Invalid, t.Error, t.Throttled, t.OK} }

// outcomeLooks go from the foot of a bar up, since failures are easiest to compare on the baseline.
func outcomeLooks() [4]look {
	return [...]look{{toneOutage, "Invalid"}, {toneDegraded, "Error"}, {tonePaused, "Throttled"}, {toneOK, "OK"}}
}

func sumTallies(tallies []SignatureTally) (sum SignatureTally) {
	for _, t := range tallies {
		sum = SignatureTally{sum.OK + t.OK, sum.Error + t.Error, sum.Invalid + t.Invalid, sum.Throttled + t.Throttled, sum.WouldRefuse + t.WouldRefuse}
	}
	return sum
}

// An outcomeChart is a stacked bar for each minute.
type outcomeChart struct {
	viewBox string
	layers  [4]outcomeLayer
	// peak is the busiest minute's total.
	peak int
}

// An outcomeLayer is one outcome's part of every bar.
type outcomeLayer struct {
	look

	path  string
	total int
}

func newOutcomeChart(minutes []SignatureTally) outcomeChart {
	c := outcomeChart{viewBox: fmt.Sprintf("0 0 %d %d", len(minutes)*outcomeMinuteWidth, outcomeChartHeight)}
	for _, minute := range minutes {
		c.peak = max(c.peak, minute.total())
	}
	// There is room above the peak for parts that were drawn thicker than they are.
	unit := (outcomeChartHeight - thinnestOutcome*float64(len(c.layers))) / float64(max(c.peak, 1))
	var paths [len(c.layers)]strings.Builder
	for i, minute := range minutes {
		foot := float64(outcomeChartHeight)
		for layer, count := range minute.counts() {
			if count > 0 {
				top := foot - max(float64(count)*unit, thinnestOutcome)
				fmt.Fprintf(&paths[layer], "M%d %.1fV%.1fh%dV%.1fz", i*outcomeMinuteWidth, foot, top, outcomeBarWidth, foot)
				foot = top
			}
		}
	}
	totals := sumTallies(minutes).counts()
	for i, shown := range outcomeLooks() {
		c.layers[i] = outcomeLayer{look: shown, path: paths[i].String(), total: totals[i]}
	}
	return c
}

// describeOutcomes says in words what the shape of a chart shows: whether the failures are recent.
func describeOutcomes(minutes []SignatureTally) string {
	const recent = 5
	say := func(t SignatureTally) string {
		return fmt.Sprintf("%d invalid, %d errors, %d throttled and %d OK", t.Invalid, t.Error, t.Throttled, t.OK)
	}
	return fmt.Sprintf("Operations by minute. The last hour had %s. The last %d minutes had %s.",
		say(sumTallies(minutes)), recent, say(sumTallies(minutes[max(len(minutes)-recent, 0):])))
}

// withThousands writes a count as "12,345".
func withThousands(count int) string {
	if count < 1000 {
		return strconv.Itoa(count)
	}
	return fmt.Sprintf("%s,%03d", withThousands(count/1000), count%1000)
}
