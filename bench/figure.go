//go:build linux

package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

const tableHead = "| Row | Portal | Baseline | Ratio | Target | Result | Notes |\n|---|---|---|---|---|---|---|"

// A figure is what was measured for one row.
type figure struct {
	unit string
	// portal and baseline have a sample for each round. A row may have no baseline.
	portal, baseline []float64
	target           target
	note             string
}

// A target judges a figure. The zero target has no opinion.
type target struct {
	words string
	isMet func(figure) bool
}

func atMost(limit float64) target {
	return target{"≤ " + number(limit), func(f figure) bool { return median(f.portal) <= limit }}
}

func atLeast(limit float64) target {
	return target{"≥ " + number(limit), func(f figure) bool { return median(f.portal) >= limit }}
}

func ratioAtMost(limit float64) target {
	return target{"ratio ≤ " + number(limit), func(f figure) bool { return median(f.ratios()) <= limit }}
}

func ratioAtLeast(limit float64) target {
	return target{"ratio ≥ " + number(limit), func(f figure) bool { return median(f.ratios()) >= limit }}
}

func atMostMore(margin float64) target {
	return target{"≤ baseline + " + number(margin), func(f figure) bool { return median(f.portal) <= median(f.baseline)+margin }}
}

// ratios compare within each round, where both sides met the same host.
func (f figure) ratios() []float64 {
	ratios := make([]float64, len(f.baseline))
	for i := range ratios {
		ratios[i] = f.portal[i] / f.baseline[i]
	}
	return ratios
}

func (f figure) line(row string) string {
	var result string
	switch {
	case f.target.isMet == nil || len(f.portal) == 0:
	case f.target.isMet(f):
		result = "met"
	default:
		result = "**missed**"
	}
	return tableLine(row, summary(f.portal, f.unit), summary(f.baseline, f.unit), summary(f.ratios(), ""), f.target.words, result, f.note)
}

func tableLine(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |" }

// summary is the median, and the range of the middle half.
func summary(samples []float64, unit string) string {
	if len(samples) == 0 {
		return ""
	}
	text := strings.TrimSpace(number(median(samples)) + " " + unit)
	if low, high := number(quantile(samples, 0.25)), number(quantile(samples, 0.75)); low != high {
		text += fmt.Sprintf(" (%s–%s)", low, high)
	}
	return text
}

func median(samples []float64) float64 { return quantile(samples, 0.5) }

func quantile(samples []float64, share float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	place, between := math.Modf(share * float64(len(sorted)-1))
	below, above := sorted[int(place)], sorted[min(int(place)+1, len(sorted)-1)]
	return below + (above-below)*between
}

// number has three significant digits, and no exponent.
func number(value float64) string {
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", value), 64) // It parses whatever %g prints.
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
