package prometheus_test

import (
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/metrics"
	provider "github.com/earmark-go/earmark/metrics/prometheus"
)

func TestProvidersOnOneRegistryShareTheirSeries(t *testing.T) {
	registry := prometheus.NewPedanticRegistry()
	for range 2 {
		p := provider.New(registry)
		calls := p.NewCounter(metrics.CounterOpts{Namespace: "n", Subsystem: "s", Name: "calls_total", Help: "Calls.", LabelNames: []string{"a", "b"}})
		partly := calls.With("b", "2")
		partly.With("a", "1").Add(1)
		partly.With("a", "idle")
		calls.With("a", "1", "b", "2").Add(2)
		level := p.NewGauge(metrics.GaugeOpts{Name: "level", Help: "Level."})
		level.Set(5)
		level.Add(-1)
		p.NewHistogram(metrics.HistogramOpts{Name: "size", Help: "Size.", LabelNames: []string{"a"}, Buckets: []float64{10}}).With("a", "1").Observe(3)
	}
	require.NoError(t, testutil.GatherAndCompare(registry, strings.NewReader(`
# HELP n_s_calls_total Calls.
# TYPE n_s_calls_total counter
n_s_calls_total{a="1",b="2"} 6
n_s_calls_total{a="idle",b="2"} 0
# HELP level Level.
# TYPE level gauge
level 4
# HELP size Size.
# TYPE size histogram
size_bucket{a="1",le="10"} 2
size_bucket{a="1",le="+Inf"} 2
size_sum{a="1"} 6
size_count{a="1"} 2
`)))
}

func TestMisuseIsNotSilent(t *testing.T) {
	p, opts := provider.New(prometheus.NewRegistry()), metrics.CounterOpts{Name: "calls_total", LabelNames: []string{"a"}}
	calls := p.NewCounter(opts)
	require.Panics(t, func() { calls.Add(1) })
	require.Panics(t, func() { calls.With("b", "1") })
	require.Panics(t, func() { p.NewGauge(metrics.GaugeOpts(opts)) })
}
