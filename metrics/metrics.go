// Package metrics is the interface through which Earmark reports measurements. Wherever a Provider
// is asked for, nil means that nothing is measured.
package metrics

// Provider makes instruments. Asked twice for one name, it must return instruments that share their
// series.
type Provider interface {
	NewCounter(CounterOpts) Counter
	NewGauge(GaugeOpts) Gauge
	NewHistogram(HistogramOpts) Histogram
}

// CounterOpts describes a counter.
type CounterOpts struct {
	Namespace, Subsystem, Name, Help string
	LabelNames                       []string
}

// GaugeOpts describes a gauge.
type GaugeOpts CounterOpts

// HistogramOpts describes a histogram.
type HistogramOpts struct {
	Namespace, Subsystem, Name, Help string
	LabelNames                       []string
	Buckets                          []float64
}

// Counter only goes up. With takes label names and values in turn, as in the other instruments.
type Counter interface {
	With(labelValues ...string) Counter
	Add(delta float64)
}

// Gauge goes up and down.
type Gauge interface {
	With(labelValues ...string) Gauge
	Add(delta float64)
	Set(value float64)
}

// Histogram counts observations by size.
type Histogram interface {
	With(labelValues ...string) Histogram
	Observe(value float64)
}
