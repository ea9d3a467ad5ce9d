package metrics

// OrDiscard returns p or, if p is nil, a Provider whose instruments do nothing.
func OrDiscard(p Provider) Provider {
	if p == nil {
		return discard{}
	}
	return p
}

type (
	discard     struct{}
	noCounter   struct{ discard }
	noGauge     struct{ discard }
	noHistogram struct{ discard }
)

func (discard) NewCounter(CounterOpts) Counter       { return noCounter{} }
func (discard) NewGauge(GaugeOpts) Gauge             { return noGauge{} }
func (discard) NewHistogram(HistogramOpts) Histogram { return noHistogram{} }
func (discard) Add(float64)                          {}
func (discard) Set(float64)                          {}
func (discard) Observe(float64)                      {}
func (c noCounter) With(...string) Counter           { return c }
func (g noGauge) With(...string) Gauge               { return g }
func (h noHistogram) With(...string) Histogram       { return h }
