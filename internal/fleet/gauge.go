package fleet

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/statusportal/portal/domain/sigobserve"
)

// A levelGauge counts the throttled principals at each scrape. The library's gauge
// adds up transitions, and would go wrong when a reload relabels or removes a source.
type levelGauge struct {
	fleet *Fleet
	desc  *prometheus.Desc
}

func newLevelGauge(f *Fleet) levelGauge {
	return levelGauge{f, prometheus.NewDesc("identity_throttled_principals", "Principals now above the normal level.",
		[]string{"network", "channel", "namespace", "level"}, nil)}
}

func (g levelGauge) Describe(out chan<- *prometheus.Desc) { out <- g.desc }

func (g levelGauge) Collect(out chan<- prometheus.Metric) {
	// Sources with the same labels add up.
	totals := map[[4]string]int{}
	for _, s := range g.fleet.sources() {
		p, current := s.profile.Load(), s.view()
		totals[[4]string{p.Network, p.Channel, p.Namespace, string(sigobserve.LevelSoft)}] += current.soft()
		totals[[4]string{p.Network, p.Channel, p.Namespace, string(sigobserve.LevelBlocked)}] += current.blocked
	}
	for labels, total := range totals {
		out <- prometheus.MustNewConstMetric(g.desc, prometheus.GaugeValue, float64(total), labels[:]...)
	}
}

// withoutGauges leaves out the library's gauge, for which a [levelGauge] stands in.
type withoutGauges struct{ prometheus.Registerer }

func (r withoutGauges) Register(collector prometheus.Collector) error {
	if _, isGauge := collector.(*prometheus.GaugeVec); isGauge {
		return nil
	}
	return r.Registerer.Register(collector)
}
