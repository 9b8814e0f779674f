// Package metrics describes the portal itself to Prometheus.
package metrics

import (
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/statusportal/portal/domain/status"
)

// Sources are asked at each scrape, so no gauge can lag or outlive what it describes.
type Sources struct {
	// Situation returns it with its diagnostics, or nil while there is no status.
	Situation func() *status.Situation
	Sockets   func() int
	// ConfigValid reports whether the last reload succeeded.
	ConfigValid func() bool
}

// Metrics is one portal's registry, and the handler that serves it.
type Metrics struct {
	http.Handler

	// Registerer takes the metrics that other parts keep themselves.
	Registerer    prometheus.Registerer
	probeDuration prometheus.Histogram
}

// New returns the metrics of the portal that sources describe.
func New(sources Sources) *Metrics {
	// A histogram for each dependency would be too many series; each has a gauge.
	probeDuration := prometheus.NewHistogram(prometheus.HistogramOpts{
		Name: "portal_probe_duration_seconds", Help: "How long probes take, over all dependencies.",
	})
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		probeDuration,
		newStatusCollector(sources.Situation),
		prometheus.NewGaugeFunc(
			prometheus.GaugeOpts{Name: "portal_sockets", Help: "Open WebSockets."},
			func() float64 { return float64(sources.Sockets()) }),
		prometheus.NewGaugeFunc(
			prometheus.GaugeOpts{Name: "portal_config_valid", Help: "0 if the configuration file was refused at the last reload."},
			func() float64 { return oneIf(sources.ConfigValid()) }),
	)
	return &Metrics{Handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}), Registerer: registry, probeDuration: probeDuration}
}

// ObserveProbe records how long one probe took.
func (m *Metrics) ObserveProbe(latency time.Duration) { m.probeDuration.Observe(latency.Seconds()) }

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
