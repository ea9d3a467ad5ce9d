package workload

import (
	"math"
	"math/bits"
	"time"
)

// Each doubling has 1<<stepBits buckets, so a quantile is right to within 1%.
const (
	stepBits    = 6
	longestBits = 40 // 18 minutes
)

// histogram counts latencies in fixed memory.
type histogram [(longestBits - stepBits + 1) << stepBits]uint64

func (h *histogram) add(d time.Duration) {
	ns := min(uint64(d), 1<<longestBits-1)
	shift := max(0, bits.Len64(ns)-stepBits-1)
	h[shift<<stepBits+int(ns>>shift)]++
}

func (h *histogram) merge(other *histogram) {
	for i, n := range other {
		h[i] += n
	}
}

func (h *histogram) count() (total uint64) {
	for _, n := range h {
		total += n
	}
	return total
}

// quantileMs returns the latency that the share q of all did not exceed, or 0 if there are none.
func (h *histogram) quantileMs(q float64) float64 {
	rank := uint64(math.Ceil(q * float64(h.count())))
	i := 0
	for seen := h[0]; seen < rank; seen += h[i] {
		i++
	}
	shift := max(0, i>>stepBits-1)
	middle := (i-shift<<stepBits)<<shift + 1<<shift/2
	return float64(middle) / float64(time.Millisecond)
}
