// Command run times every workload beside its peer, and prints a Markdown table. It needs the servers that
// scripts/with-servers starts, and the bench folder as its working directory.
package main

import (
	"flag"
	"fmt"
	"log"
	"regexp"
	"slices"
	"time"
)

var (
	only     = flag.String("only", "", "a regular expression for the rows to run")
	rounds   = flag.Int("rounds", 5, "how often a row and its peer take turns")
	duration = flag.Duration("duration", 2*time.Second, "how long each turn is timed")
	long     = flag.Duration("long", 0, "instead, run payment on PostgreSQL for this long and report ten times")
	held     = flag.Bool("open-transaction", false, "with -long, keep a transaction open meanwhile")
)

// probe measures one figure.
type probe func() float64

type row struct {
	name, unit string
	ours       probe
	// peer, if set, is measured in turns with ours, since a machine's speed drifts.
	peerName string
	peer     probe
}

func main() {
	flag.Parse()
	if *long > 0 {
		endure(*long, *held)
		return
	}
	wanted := must(regexp.Compile(*only))
	fmt.Println("| Workload | Earmark | Beside | | Ratio |\n|---|--:|---|--:|--:|")
	for _, r := range rows() {
		if wanted.MatchString(r.name) {
			fmt.Println(r.measure())
		}
	}
	for _, remove := range shared {
		remove()
	}
}

// measure reports the turn with the median ratio or, without a peer, the median figure.
func (r row) measure() string {
	type turn struct{ ours, peer float64 }
	turns := make([]turn, *rounds)
	for i := range turns {
		turns[i].peer = 1
		if r.peer != nil {
			turns[i].peer = r.peer()
		}
		turns[i].ours = r.ours()
	}
	slices.SortFunc(turns, func(a, b turn) int { return int(1e6 * (a.ours/a.peer - b.ours/b.peer)) })
	t := turns[len(turns)/2]
	if r.peer == nil {
		return fmt.Sprintf("| %s | %s %s | | | |", r.name, figure(t.ours), r.unit)
	}
	return fmt.Sprintf("| %s | %s %s | %s | %s | %.2f |", r.name, figure(t.ours), r.unit, r.peerName, figure(t.peer), t.ours/t.peer)
}

// figure keeps three digits.
func figure(n float64) string {
	if n < 100 {
		return fmt.Sprintf("%.3g", n)
	}
	unit := 1.0
	for n/unit >= 1000 {
		unit *= 10
	}
	digits := fmt.Sprintf("%.0f", float64(int(n/unit+0.5))*unit)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
