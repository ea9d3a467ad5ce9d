// Package prometheus reports Earmark's measurements to a Prometheus registry.
package prometheus

import (
	"errors"
	"slices"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/earmark-go/earmark/metrics"
)

// New returns a Provider that registers its instruments with r. Providers on one registry share their
// series. As in client_golang, a malformed name or a wrong set of labels is a panic.
func New(r prometheus.Registerer) metrics.Provider { return provider{r} }

type provider struct{ registry prometheus.Registerer }

func (p provider) NewCounter(o metrics.CounterOpts) metrics.Counter {
	opts := prometheus.CounterOpts{Namespace: o.Namespace, Subsystem: o.Subsystem, Name: o.Name, Help: o.Help}
	return counter{bind(register(p.registry, prometheus.NewCounterVec(opts, o.LabelNames)))}
}

func (p provider) NewGauge(o metrics.GaugeOpts) metrics.Gauge {
	opts := prometheus.GaugeOpts{Namespace: o.Namespace, Subsystem: o.Subsystem, Name: o.Name, Help: o.Help}
	return gauge{bind(register(p.registry, prometheus.NewGaugeVec(opts, o.LabelNames)))}
}

func (p provider) NewHistogram(o metrics.HistogramOpts) metrics.Histogram {
	opts := prometheus.HistogramOpts{Namespace: o.Namespace, Subsystem: o.Subsystem, Name: o.Name, Help: o.Help, Buckets: o.Buckets}
	return histogram{bind[prometheus.ObserverVec](register(p.registry, prometheus.NewHistogramVec(opts, o.LabelNames)))}
}

// register returns c, or the collector that already has its name.
func register[C prometheus.Collector](r prometheus.Registerer, c C) C {
	err := r.Register(c)
	if taken, ok := errors.AsType[prometheus.AlreadyRegisteredError](err); ok {
		if existing, ok := taken.ExistingCollector.(C); ok {
			return existing
		}
	}
	if err != nil {
		panic(err)
	}
	return c
}

// vector is a family V of series S.
type vector[V, S any] interface {
	MustCurryWith(prometheus.Labels) V
	GetMetricWithLabelValues(...string) (S, error)
}

// series is looked up once, when its last label is given, and not for each measurement.
type series[V vector[V, S], S any] struct {
	family     V
	found      S
	incomplete error
}

func bind[V vector[V, S], S any](family V) *series[V, S] {
	found, err := family.GetMetricWithLabelValues()
	return &series[V, S]{family, found, err}
}

func (s *series[V, S]) with(pairs []string) *series[V, S] {
	labels := prometheus.Labels{}
	for pair := range slices.Chunk(pairs, 2) {
		labels[pair[0]] = pair[1]
	}
	return bind(s.family.MustCurryWith(labels))
}

func (s *series[V, S]) get() S {
	if s.incomplete != nil {
		panic(s.incomplete)
	}
	return s.found
}

type counter struct {
	*series[*prometheus.CounterVec, prometheus.Counter]
}

func (c counter) With(pairs ...string) metrics.Counter { return counter{c.with(pairs)} }
func (c counter) Add(delta float64)                    { c.get().Add(delta) }

type gauge struct {
	*series[*prometheus.GaugeVec, prometheus.Gauge]
}

func (g gauge) With(pairs ...string) metrics.Gauge { return gauge{g.with(pairs)} }
func (g gauge) Add(delta float64)                  { g.get().Add(delta) }
func (g gauge) Set(value float64)                  { g.get().Set(value) }

type histogram struct {
	*series[prometheus.ObserverVec, prometheus.Observer]
}

func (h histogram) With(pairs ...string) metrics.Histogram { return histogram{h.with(pairs)} }
func (h histogram) Observe(value float64)                  { h.get().Observe(value) }
